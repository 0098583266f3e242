-- Appends the next entries of an archive. A run decides what is missing by counting what the DLQ
-- holds, so it may write only while no other restore has begun since.
--
-- A job that is not dead runs and vanishes, so no count can show that it was restored. The bitmap
-- `restored` does, by the job's number in the archive.
--
-- Keys: progress, those for putting, and restored where it applies. Call: owner, and the positions from and reach.
-- Answers: done, written flags | shifted (another run has begun) | refused, ...

local plan = unpacked_with_forms(ARGV[2])
puts[plan.put].need(plan)
need('HSET', K.progress, 'x', 'x', 'x')
need('HDEL', K.progress, '')
if K.restored then
  need('SETBIT', K.restored, 'x', 'x')
  need('PEXPIRE', K.restored, 'x')
end
need_effects(plan, K.progress)
local refusal = unless_permitted() or unless_accepting(plan, plan.items)
if refusal then return refusal end

if redis.call('HGET', K.progress, 'owner') ~= call.owner then return {'shifted'} end
local flags = string.rep('1', #plan.items)
-- Otherwise this very batch was written before, and its reply was lost.
if (tonumber(redis.call('HGET', K.progress, 'reach')) or 0) <= call.from then
  local items
  -- A job is written only while none of its keys exists.
  items, flags = select_each(plan, nil, function(item)
    return has_parts_as_read(item) and not (K.restored and redis.call('GETBIT', K.restored, item.number) == 1)
  end)
  refusal = unless_effects_fit(items)
  if refusal then return refusal end
  if #items > 0 then refusal = select(2, puts[plan.put].write(plan, items)) end
  if refusal then return refusal end
  apply_effects(items)
  if K.restored and #items > 0 then
    for _, item in ipairs(items) do redis.call('SETBIT', K.restored, item.number, 1) end
    redis.call('PEXPIRE', K.restored, call.kept)
  end
end
-- Always writes, or a WAIT after it would pass without waiting for the entries.
even_when_full(K.progress)
redis.call('HSET', K.progress, 'reach', call.reach)
return {'done', flags}
