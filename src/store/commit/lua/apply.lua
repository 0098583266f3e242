-- Makes writes that are about a whole queue, and take nothing from it.
--
-- Keys: reservation, and those of the effects. Answers: done | refused, ...

local plan = unpacked_with_forms(ARGV[2])
need_effects(plan, K.reservation)
local refusal = unless_permitted() or unless_effects_fit(plan.items)
if refusal then return refusal end
apply_effects(plan.items)
return {'done'}
