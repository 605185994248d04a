# Counts the words and the calls of its input, and prints the common ones.
{
  found = split(tolower($0), words, /[^a-z0-9_]+/)
  for (n = 1; n <= found; n++)
    counts[words[n]]++
  if (match($0, /[A-Za-z_]+\(/))
    counts[substr($0, RSTART, RLENGTH)]++
  fields += NF
}
END {
  for (word in counts)
    if (counts[word] > 100)
      printf "%6d %s\n", counts[word], word
  print fields
}
