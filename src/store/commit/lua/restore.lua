-- Appends the next entries of an archive. A run decides what is missing by counting what the DLQ
-- holds, so it may write only while no other restore has begun since.
--
-- Keys: progress, and those for putting. Call: owner, and the positions from and reach.
-- Answers: done (also if this very batch was written before) | shifted (another run has begun) | refused, ...

local plan = cmsgpack.unpack(ARGV[2])
puts[plan.put].need(plan)
need('HSET', K.progress, 'x', 'x', 'x')
need('HDEL', K.progress, '')
local refusal = unless_permitted() or unless_accepting(plan, plan.items)
if refusal then return refusal end

if redis.call('HGET', K.progress, 'owner') ~= call.owner then return {'shifted'} end
if (tonumber(redis.call('HGET', K.progress, 'reach')) or 0) <= call.from and #plan.items > 0 then
  local ids, late_refusal = puts[plan.put].write(plan, plan.items)
  if not ids then return late_refusal end
end
-- Always writes, or a WAIT after it would pass without waiting for the entries.
even_when_full(K.progress)
redis.call('HSET', K.progress, 'reach', call.reach)
return {'done'}
