-- Appends the next entries of an archive. A run decides what is missing by counting what the DLQ
-- holds, so it may write only while no other restore has begun since.
--
-- Keys: progress, and those for putting. Call: owner, and the positions from and reach.
-- Answers: done, written flags | shifted (another run has begun) | refused, ...

local plan = cmsgpack.unpack(ARGV[2])
puts[plan.put].need(plan)
need('HSET', K.progress, 'x', 'x', 'x')
need('HDEL', K.progress, '')
need_effects(plan, K.progress)
local refusal = unless_permitted() or unless_accepting(plan, plan.items)
if refusal then return refusal end

if redis.call('HGET', K.progress, 'owner') ~= call.owner then return {'shifted'} end
local flags = string.rep('1', #plan.items)
-- Otherwise this very batch was written before, and its reply was lost.
if (tonumber(redis.call('HGET', K.progress, 'reach')) or 0) <= call.from then
  local items
  -- A job is written only while none of its keys exists.
  items, flags = select_each(plan, nil, has_parts_as_read)
  refusal = unless_effects_fit(items)
  if refusal then return refusal end
  if #items > 0 then refusal = select(2, puts[plan.put].write(plan, items)) end
  if refusal then return refusal end
  apply_effects(items)
end
-- Always writes, or a WAIT after it would pass without waiting for the entries.
even_when_full(K.progress)
redis.call('HSET', K.progress, 'reach', call.reach)
return {'done', flags}
