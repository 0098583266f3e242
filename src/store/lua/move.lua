-- Moves items whose source and destination share a slot, or removes them, in one atomic step.
--
-- Keys: those of take.lua and put.lua.
-- Answers: done, taken flags, new ids | shifted | reserved | refused, ...

local plan = cmsgpack.unpack(ARGV[2])
need_to_take(plan)
if plan.put then need_to_put(plan) end
local refusal, items, flags = unless_takeable(plan)
if refusal then return refusal end
refusal = plan.put and unless_accepting(plan, items)
if refusal then return refusal end
local remove, count = removal(plan, items), ledger_update(plan, items)

local ids = plan.put and put(plan, items) or {}
remove()
count()
return {'done', flags, ids}
