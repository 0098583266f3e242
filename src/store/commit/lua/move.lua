-- Moves items whose source and destination share a slot, or removes them, in one atomic step.
--
-- Keys: those of items.lua, and those of each item's parts and effects; receipt where it applies.
-- Answers: done, taken flags, new ids | shifted | reserved | refused, ...
--
-- A receipt is the string "BATCH FIRST FLAGS" (see receipt.rs). A batch that has one is never run
-- twice, and neither is an earlier one.

local plan = unpacked_with_forms(ARGV[2])

local function note(flags)
  if not K.receipt then return end
  -- The first write lets a full server accept the second.
  redis.call('DEL', K.receipt)
  redis.call('SET', K.receipt, call.batch .. ' ' .. call.first .. ' ' .. flags, 'PX', call.kept)
end

if K.receipt then
  need('SET', K.receipt, 'x', 'x')
  local batch, flags = (redis.call('GET', K.receipt) or ''):match('^(%d+) %d+ (.*)$')
  if tonumber(batch) == call.batch and flags:match('^[01]+$') then return {'done', flags, {}} end
  if (tonumber(batch) or 0) >= call.batch then
    return flags == '?' and redis.error_reply('an earlier script stopped part-way') or {'shifted'}
  end
end

need_to_take(plan)
if plan.put then puts[plan.put].need(plan) end
need_effects(plan, K.source)
local refusal, items, flags = unless_takeable(plan)
if refusal and (refusal[1] == 'shifted' or refusal[1] == 'done') then note(refusal[2] or '') end
if refusal then return refusal end
refusal = (plan.put and unless_accepting(plan, items)) or unless_effects_fit(items)
if refusal then return refusal end
local remove, count = takes[plan.take].removal(plan, items), ledger_update(plan, items)

local ids = {}
if plan.put then ids, refusal = puts[plan.put].write(plan, items) end
if refusal then return refusal end
note('?')
apply_effects(items)
remove()
count()
note(flags)
return {'done', flags, ids}
