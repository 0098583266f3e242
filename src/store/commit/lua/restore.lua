-- Appends the next entries of an archive, and records how far the restore has got, so that a run
-- that is killed or repeats a command adds nothing twice.
--
-- Keys: progress, and those for putting. Call: archive, from, reach, ttl.
-- Answers: done | shifted (another run has got further) | refused, ...

local plan = cmsgpack.unpack(ARGV[2])
puts[plan.put].need(plan)
need('HSET', K.progress, 'x', 'x', 'x')
need('HDEL', K.progress, '')
need('PEXPIRE', K.progress, 'x')
local refusal = unless_permitted() or unless_accepting(plan, plan.items)
if refusal then return refusal end

local progress = tonumber(redis.call('HGET', K.progress, call.archive)) or 0
if progress > call.from then return {'shifted'} end
if #plan.items > 0 then puts[plan.put].write(plan, plan.items) end
redis.call('HSET', K.progress, call.archive, call.reach)
redis.call('PEXPIRE', K.progress, call.ttl)
return {'done'}
