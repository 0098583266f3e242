-- Before a move across slots: checks that the destination would accept it. The write proves that
-- the server is a primary with room to spare.
--
-- Keys: to, fence.
-- Answers: done | refused, ...

local plan = cmsgpack.unpack(ARGV[2])
puts[plan.put].need(plan)
need('HSET', K.fence, 'x', 'x', 'x')
need('HDEL', K.fence, '')
local refusal = unless_permitted() or unless_accepting(plan, {})
if refusal then return refusal end
redis.call('HSET', K.fence, 'v', 1)
return {'done'}
