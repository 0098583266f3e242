-- Step 3 of a move across slots, beside the source: ends the reservation that call.token names.
-- The caller has seen that token in the fence, as published or (call.give_back) as aborted.
--
-- Keys: reservation, sequence, and those for taking. Call: token, give_back, next_token.
-- Answers: closed, how many items another client took while they were reserved
--          | kept (the source can't take the items back, so the reservation stays open under
--          next_token, and can still be finished)

local fields = redis.call('HGETALL', K.reservation)
local open = record(fields)
if open.token ~= call.token then return {call.probe == 'now' and 'probed' or 'closed'} end
local plan = cmsgpack.unpack(open.plan)
local items, take = plan.items, takes[plan.take]
if take.stays_reserved and not call.give_back then need_to_take(plan) end
need('HSET', K.reservation, 'x', 'x', 'x')
need('HDEL', K.reservation, '')
if call.give_back then need('HSET', K.sequence, 'x', 'x', 'x') end
local refusal = unless_permitted()
if refusal then return refusal end

-- A move that did not happen is no redrive. The entries are back by now, so this must not fail.
local function uncount()
  for _, item in ipairs(items) do
    if item.mark then redis.pcall('ZADD', K.ledger, 'XX', string.format('%d', item.score - 1), item.mark) end
  end
end

local contested = 0
if not call.give_back then
  if take.stays_reserved then
    items, contested = take.still_reserved(plan)
    if #items > 0 then take.removal(plan, items)() end
  end
elseif take.can_give_back(plan) then
  even_when_full(K.reservation)
  take.give_back(plan)
  uncount()
  redis.call('HSET', K.sequence, 'aborted', call.token)
else
  even_when_full(K.reservation)
  redis.call('HSET', K.sequence, 'aborted', call.token)
  redis.call('HSET', K.reservation, 'token', call.next_token)
  return {'kept'}
end
for i = 1, #fields, 2 do redis.call('HDEL', K.reservation, fields[i]) end
return {'closed', contested}
