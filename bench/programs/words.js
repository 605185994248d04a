// Counts the words of standard input and their pairs, and prints the commonest.
var counts = Object.create(null), last = "", line;
while ((line = readline()) !== null) {
  (line.toLowerCase().match(/[a-z_]\w*/g) || []).forEach(function (word) {
    var pair = last + " " + word;
    counts[word] = (counts[word] || 0) + 1;
    counts[pair] = (counts[pair] || 0) + 1;
    last = word;
  });
}
Object.keys(counts)
  .filter(function (word) { return counts[word] > 1; })
  .sort(function (a, b) { return counts[b] - counts[a] || (a < b ? -1 : 1); })
  .slice(0, 1000)
  .forEach(function (word) { print(counts[word], word); });
