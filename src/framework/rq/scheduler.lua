-- RQ's scheduler reads the jobs that are due, and then queues them without looking again. So while
-- one is at work, a job that is due or nearly due is left to it.

-- The scheduler goes by its own clock, which may be so many seconds ahead of the server's.
local CLOCK_SKEW = 5

local due_up_to = nil

choose = function(keys, args)
  due_up_to = due_up_to or (type_of(keys.lock) == 'none' and -math.huge or redis.call('TIME')[1] + CLOCK_SKEW)
  if tonumber(args.due) > due_up_to then return NOTHING end
end
