-- Moves items whose source and destination share a slot, or removes them, in one atomic step.
--
-- Keys: those of items.lua, and those of each item's parts and effects.
-- Answers: done, taken flags, new ids | shifted | reserved | refused, ...

local plan = cmsgpack.unpack(ARGV[2])
need_to_take(plan)
if plan.put then puts[plan.put].need(plan) end
need_effects(plan, K.source)
local refusal, items, flags = unless_takeable(plan)
if refusal then return refusal end
refusal = (plan.put and unless_accepting(plan, items)) or unless_effects_fit(items)
if refusal then return refusal end
local remove, count = takes[plan.take].removal(plan, items), ledger_update(plan, items)

local ids = {}
if plan.put then ids, refusal = puts[plan.put].write(plan, items) end
if refusal then return refusal end
apply_effects(items)
remove()
count()
return {'done', flags, ids}
