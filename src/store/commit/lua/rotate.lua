-- Moves a list's oldest elements to its newest end, in their order.
--
-- Keys: source. Call: count, from_right. ARGV[2] is the last element to move. It is the last of the
-- oldest `count`, unless workers have taken some. If they have taken it too, nothing moves.

local elements, count = window(call, 0, call.count - 1), nil
for index, element in ipairs(elements) do
  if element == ARGV[2] and (not count or index == call.count) then count = index end
end
if not count then return {'done'} end

-- This changes nothing. It proves the right to trim, and lets a full server accept the pushes.
redis.call('LTRIM', K.source, 0, -1)
for first = 1, count, LONGEST_JOINED do
  local last = math.min(first + LONGEST_JOINED - 1, count)
  redis.call(call.from_right and 'LPUSH' or 'RPUSH', K.source, unpack(elements, first, last))
end
if call.from_right then
  redis.call('LTRIM', K.source, 0, -count - 1)
else
  redis.call('LTRIM', K.source, count, -1)
end
return {'done'}
