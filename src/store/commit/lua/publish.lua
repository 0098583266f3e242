-- Step 2 of a move across slots, beside the destination: publishes a reservation at most once.
-- With call.abort, makes sure instead that it never will be.
--
-- The fence holds "sequence token state" for each source, and its sequence only ever rises. So a
-- run that wakes late, or a command that is sent twice, publishes nothing.
--
-- Keys: fence, and those for putting. Call: source, sequence, token, abort.
-- Answers: published, new ids | aborted | behind, the fence's sequence | refused, ...

local plan = cmsgpack.unpack(ARGV[2])
if not call.abort then puts[plan.put].need(plan) end
need('HSET', K.fence, 'x', 'x', 'x')
local refusal = unless_permitted()
if refusal then return refusal end

local field = 'from:' .. call.source
local fence = redis.call('HGET', K.fence, field) or '0 none none'
local sequence, token, state = fence:match('^(%d+) (%S+) (%S+)$')
local ids = {}
if token == call.token then
  even_when_full(K.fence)
elseif tonumber(sequence) >= call.sequence then
  return {'behind', sequence}
elseif call.abort then
  even_when_full(K.fence)
  state = 'aborted'
else
  refusal = unless_accepting(plan, plan.items)
  if refusal then return refusal end
  ids, refusal = puts[plan.put].write(plan, plan.items)
  if refusal then return refusal end
  state = 'published'
end

-- Always writes, or a WAIT after it would pass without waiting for the messages.
sequence = math.max(tonumber(sequence), call.sequence)
redis.call('HSET', K.fence, field, string.format('%d %s %s', sequence, call.token, state))
return {state, ids}
