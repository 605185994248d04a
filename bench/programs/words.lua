-- Counts the words of standard input and their pairs, and prints the commonest.
local counts, last = {}, ""
for line in io.lines() do
  for word in line:lower():gmatch("[%a_][%w_]*") do
    local pair = last .. " " .. word
    counts[word] = (counts[word] or 0) + 1
    counts[pair] = (counts[pair] or 0) + 1
    last = word
  end
end
local words = {}
for word in pairs(counts) do
  words[#words + 1] = word
end
table.sort(words, function(a, b)
  return counts[a] > counts[b] or counts[a] == counts[b] and a < b
end)
for rank = 1, math.min(1000, #words) do
  print(string.format("%6d %s", counts[words[rank]], words[rank]))
end
