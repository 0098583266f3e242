-- What the scripts that move items share, whatever their containers.
--
-- Keys for taking: source and reservation; source_wake and ledger where they apply.
-- Keys for putting: to; to_wake where it applies.

local function need_to_take(plan)
  takes[plan.take].need(plan)
  if K.ledger then
    need('ZADD', K.ledger, 'x', 'x')
    need('ZREM', K.ledger, '')
    need('PEXPIRE', K.ledger, 'x')
  end
end

-- Returns a status if nothing can be taken now. Otherwise it returns nil, the items and their flags.
local function unless_takeable(plan)
  local refusal = unless_permitted()
  if refusal then return refusal end
  if type_of(K.reservation) ~= 'none' then return {'reserved'} end
  local take = takes[plan.take]
  if call.after and take.has and take.has(call.after) then return {'shifted'} end
  local items, flags = take.select(plan)
  if not items then return {'shifted'} end
  if #items == 0 then return {'done', flags, {}} end
  return nil, items, flags
end

-- Returns a status unless the destination will take every item: 'refused', a cause, a detail.
local function unless_accepting(plan, items)
  local found, put = type_of(K.to), puts[plan.put]
  if found == 'none' then
    if not plan.create then return {'refused', 'missing'} end
  elseif found ~= (put.type or plan.to_type) then
    return {'refused', 'type', found}
  elseif put.refusal then
    return put.refusal(plan, items)
  end
end

-- Makes its reads, and returns the function that counts the items in the ledger. That also forgets
-- a few old ones.
local function ledger_update(plan, items)
  if not K.ledger then return function() end end
  local old = redis.call('ZRANGEBYSCORE', K.ledger, '-inf', plan.forget_below, 'LIMIT', 0, 2 * #items)
  return function()
    if #old > 0 then redis.call('ZREM', K.ledger, unpack(old)) end
    for _, item in ipairs(items) do redis.call('ZADD', K.ledger, item.score, item.mark) end
    redis.call('PEXPIRE', K.ledger, plan.ledger_ttl)
  end
end
