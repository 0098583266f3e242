-- Step 3 of a move across slots, beside the source: ends the reservation that call.token names.
-- The caller has seen that token in the fence, as published or (call.give_back) as aborted.
--
-- Keys: reservation, sequence, and those of take.lua. Call: token, give_back, next_token.
-- Answers: closed | kept (the source can't take the items back, so the reservation stays open
--          under next_token, and can still be finished)

local fields = redis.call('HGETALL', K.reservation)
local open = record(fields)
if open.token ~= call.token then return {call.probe == 'now' and 'probed' or 'closed'} end
local plan = cmsgpack.unpack(open.plan)
local items = plan.items
if plan.take == 'entry' and not call.give_back then need_to_take(plan) end
need('HSET', K.reservation, 'x', 'x', 'x')
need('HDEL', K.reservation, '')
local refusal = unless_permitted()
if refusal then return refusal end

local function can_give_back()
  if plan.take == 'element' then return is_list_or_missing(K.source) end
  if plan.take ~= 'pending' then return plan.take == 'entry' end
  if redis.pcall('XPENDING', K.source, plan.group, '-', '+', 1).err then return false end
  for _, item in ipairs(items) do
    if not has_entry(K.source, item.id) then return false end
  end
  return true
end

local function give_back()
  if plan.take == 'element' then
    local notified = plan.source_notify and K.source_notify and is_list_or_missing(K.source_notify)
    local reversed = {}
    for i, item in ipairs(items) do reversed[#items + 1 - i] = item.was end
    redis.call('LPUSH', K.source, unpack(reversed))
    if notified then pcall(notify, K.source_notify, #items) end
  elseif plan.take == 'pending' then
    for _, item in ipairs(items) do
      local deliveries = item.delivered < 0 and '9223372036854775807' or item.delivered
      redis.call('XCLAIM', K.source, plan.group, item.owner ~= '' and item.owner or 'redlq', 0, item.id,
        'IDLE', item.idle, 'RETRYCOUNT', deliveries, 'FORCE', 'JUSTID')
    end
  end
end

-- A move that did not happen is no redrive. The entries are back by now, so this must not fail.
local function uncount()
  for _, item in ipairs(items) do
    if item.mark then redis.pcall('ZADD', K.ledger, 'XX', string.format('%d', item.score - 1), item.mark) end
  end
end

if not call.give_back then
  if plan.take == 'entry' and type_of(K.source) == 'stream' then removal(plan, items)() end
elseif can_give_back() then
  even_when_full(K.reservation)
  give_back()
  uncount()
  redis.call('HSET', K.sequence, 'aborted', call.token)
else
  even_when_full(K.reservation)
  redis.call('HSET', K.sequence, 'aborted', call.token)
  redis.call('HSET', K.reservation, 'token', call.next_token)
  return {'kept'}
end
for i = 1, #fields, 2 do redis.call('HDEL', K.reservation, fields[i]) end
return {'closed'}
