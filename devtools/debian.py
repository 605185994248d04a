"""Fetches Debian source packages without touching the system's apt state."""

from pathlib import Path

from .common import folder, once, run


@once
def source(package: str) -> Path:
    """The unpacked source of a package. Callers must not change it."""
    home = folder("debian", package)
    if not any(home.glob("*/debian")):
        run(["apt-get", *_private_apt(), "source", package], cwd=home)
    return next(home.glob("*/debian")).parent


def download(package: str, home: Path) -> None:
    """Puts a package's archives in a folder, for a caller that needs only a part."""
    run(["apt-get", *_private_apt(), "source", "--download-only", package], cwd=home)


@once
def _private_apt() -> list[str]:
    """Options for an apt that reads sources from the system's own mirrors."""
    state = folder("debian", "apt")
    folder("debian", "apt", "lists", "partial")
    listing = state / "sources.list"
    entry = "deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)"
    listing.write_text(
        run(
            ["apt-get", "indextargets", "--no-release-info", "--format", entry]
            + ["Created-By: Packages", "Architecture: amd64", "Component: main"]
        )
    )
    lines = [line for line in listing.read_text().splitlines() if "debian" in line]
    listing.write_text("\n".join(sorted(set(lines))) + "\n")
    options = [
        f"-oDir::Etc::SourceList={listing}",
        f"-oDir::Etc::SourceParts={folder('debian', 'apt', 'none')}",
        f"-oDir::State::Lists={state / 'lists'}",
        f"-oDir::Cache={state}",
    ]
    run(["apt-get", *options, "update"])
    return options
