-- Reads the open reservation, so that this run can finish it. With call.token and call.above,
-- first renumbers that reservation past a fence that has overtaken it, as happens when the
-- sequence key was lost.
--
-- Keys: reservation, sequence.
-- Answers: opened, the reservation | closed | aborted (call.token was given back)

local open = record(redis.call('HGETALL', K.reservation))
if not open.token or (call.token and call.token ~= open.token) then
  local given_back = call.token and redis.call('HGET', K.sequence, 'aborted') == call.token
  return {given_back and 'aborted' or 'closed'}
end
local sequence = math.max(tonumber(open.sequence), (call.above or 0) + 1)

-- Always writes, or a WAIT after it would pass without waiting for the reservation.
even_when_full(K.reservation)
redis.call('HSET', K.sequence, 'last', sequence)
redis.call('HSET', K.reservation, 'sequence', sequence)
return {'opened', redis.call('HGETALL', K.reservation)}
