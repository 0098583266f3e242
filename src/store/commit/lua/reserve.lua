-- Step 1 of a move across slots, beside the source: records the items in a reservation.
--
-- List elements and pending entries leave the source now, since later a twin or a consumer's ack
-- would confuse them. A dead letter in a stream stays until close.lua.
--
-- Keys: sequence, and those for taking. Call: fields, which the reservation stores too.
-- Answers: opened, the reservation (its plan empty if that is ARGV[2])
--          | done, taken flags (none was taken) | shifted | reserved

local plan = cmsgpack.unpack(ARGV[2])
need_to_take(plan)
need('HSET', K.reservation, 'x', 'x', 'x')
need('HDEL', K.reservation, '')
local refusal, items, flags = unless_takeable(plan)
if refusal then return refusal end
local remove, count = takes[plan.take].removal(plan, items), ledger_update(plan, items)
local sequence = (tonumber(redis.call('HGET', K.sequence, 'last')) or 0) + 1
-- Most often the plan is stored as it came, and the caller need not be sent it back.
local narrowed = #items < #plan.items or plan.annotated
plan.items = items
local packed = narrowed and cmsgpack.pack(plan) or ARGV[2]
local fields = {'v', 1, 'token', plan.token, 'sequence', sequence, 'count', #items, 'taken', flags}
for name, value in pairs(call.fields) do
  fields[#fields + 1], fields[#fields + 2] = name, value
end
fields[#fields + 1], fields[#fields + 2] = 'plan', packed
redis.call('HGETALL', K.reservation) -- Closing needs it, so it must be known to be permitted.

redis.call('HSET', K.sequence, 'last', sequence)
redis.call('HSET', K.reservation, unpack(fields))
if not takes[plan.take].stays_reserved then remove() end
count()
if not narrowed then fields[#fields] = '' end
return {'opened', fields}
