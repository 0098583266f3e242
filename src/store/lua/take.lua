-- Taking items from a source. plan.take says what an item is, and when it may be taken:
--   element   a list element that still has its bytes at its index
--   entry     a stream entry that still exists; acked in every group, and deleted
--   expired   the same, but only while unfinished and not lately handed to a consumer
--   pending   a pending entry that is idle and delivered enough; acked, never deleted
--   orphan    a pending id whose entry is gone; acked
--
-- Keys: source and reservation; source_notify and ledger where they apply.

local function groups_of(key)
  local groups = {}
  if type_of(key) ~= 'stream' then return groups end
  for i, flat in ipairs(redis.call('XINFO', 'GROUPS', key)) do groups[i] = record(flat) end
  return groups
end

-- Ids have 64-bit parts, which Lua's numbers would round.
local function id_after(a, b)
  local function padded(id)
    return (id:gsub('%d+', function(digits) return string.rep('0', 20 - #digits) .. digits end))
  end
  return padded(a) > padded(b)
end

local function need_to_take(plan)
  if plan.take == 'element' then
    need('LTRIM', K.source, 'x', 'x')
    need('LSET', K.source, 'x', 'x')
    need('LREM', K.source, 'x', 'x')
  elseif plan.group then
    need('XACK', K.source, plan.group, 'x')
  else
    need('XDEL', K.source, 'x')
    if #groups_of(K.source) > 0 then need('XACK', K.source, 'x', 'x') end
  end
  if K.ledger then
    need('ZADD', K.ledger, 'x', 'x')
    need('ZREM', K.ledger, '')
    need('PEXPIRE', K.ledger, 'x')
  end
end

local conditions = {}

function conditions.entry(item) return has_entry(K.source, item.id) end

function conditions.orphan(item, plan)
  return pending_row(K.source, plan.group, item.id) and not has_entry(K.source, item.id)
end

function conditions.pending(item, plan)
  local row = pending_row(K.source, plan.group, item.id)
  if not row then return false end
  item.owner, item.delivered = row[2], row[4]
  return (row[3] < 0 or row[3] >= item.idle) and (row[4] < 0 or row[4] >= item.deliveries)
end

function conditions.expired(item, _, groups)
  local unfinished = false
  for _, group in ipairs(groups) do
    local row = pending_row(K.source, group.name, item.id)
    if row and row[3] >= 0 and row[3] < item.idle then return false end
    unfinished = unfinished or row or id_after(item.id, group['last-delivered-id'])
  end
  return unfinished and has_entry(K.source, item.id)
end

-- Twins can't be told apart and indexes shift, so a list's items are taken all or not at all.
local function elements_in_place(plan)
  local items = plan.items
  local first = items[1].index
  if redis.call('LLEN', K.source) - #items < plan.floor then return false end
  local window = redis.call('LRANGE', K.source, first, items[#items].index)
  for _, item in ipairs(items) do
    if window[item.index - first + 1] ~= item.was then return false end
  end
  return true
end

-- Whether a stream's counters prove that all the items, which are in order, are still there. That
-- spares reading each. Redis 6.2 does not record the highest id deleted.
local function entries_untouched(items)
  if #items <= 2 or type_of(K.source) ~= 'stream' then return false end
  local info = record(redis.call('XINFO', 'STREAM', K.source))
  local first, deleted = info['first-entry'], info['max-deleted-entry-id']
  return first and deleted and id_after(items[1].id, deleted) and not id_after(first[1], items[1].id)
    and not id_after(items[#items].id, info['last-generated-id'])
end

-- The items that may be taken, and a string with a 1 or a 0 for each item of the plan.
-- Nothing, if a list has shifted.
local function takeable(plan)
  if plan.take == 'element' then
    if elements_in_place(plan) then return plan.items, string.rep('1', #plan.items) end
    return
  end
  if plan.take == 'entry' and plan.floor == 0 and entries_untouched(plan.items) then
    return plan.items, string.rep('1', #plan.items)
  end
  local groups = plan.take == 'expired' and groups_of(K.source)
  local room = plan.floor > 0 and redis.call('XLEN', K.source) - plan.floor or #plan.items
  local holds, items, flags = conditions[plan.take], {}, {}
  for i, item in ipairs(plan.items) do
    flags[i] = '0'
    if #items < room and holds(item, plan, groups) then
      items[#items + 1], flags[i] = item, '1'
    end
  end
  return items, table.concat(flags)
end

-- A status to return if nothing can be taken now; else nil, and what `takeable` gives.
local function unless_takeable(plan)
  local refusal = unless_permitted()
  if refusal then return refusal end
  if type_of(K.reservation) ~= 'none' then return {'reserved'} end
  local items, flags = takeable(plan)
  if not items then return {'shifted'} end
  if #items == 0 then return {'done', flags, {}} end
  return nil, items, flags
end

local function remove_elements(plan, items, length)
  local first, last = items[1].index, items[#items].index
  if last + 1 == #items then
    redis.call('LTRIM', K.source, #items, -1)
    return
  end
  -- One LREM an element would be quadratic. The first write lets a full server accept LSET.
  redis.call('LTRIM', K.source, 0, -1)
  for _, item in ipairs(items) do redis.call('LSET', K.source, item.index, plan.token) end
  redis.call('LREM', K.source, last < length - first and #items or -#items, plan.token)
end

-- Makes every read that removing the items needs, and returns the function that writes.
local function removal(plan, items)
  if plan.take == 'element' then
    local length = redis.call('LLEN', K.source)
    local notified = K.source_notify and type_of(K.source_notify) == 'list'
    return function()
      remove_elements(plan, items, length)
      if notified then redis.call('LTRIM', K.source_notify, #items, -1) end
    end
  end
  local ids = column(items, 'id')
  local groups = plan.group and {{name = plan.group}} or groups_of(K.source)
  return function()
    for _, group in ipairs(groups) do redis.call('XACK', K.source, group.name, unpack(ids)) end
    if not plan.group then redis.call('XDEL', K.source, unpack(ids)) end
  end
end

-- Like `removal`, for counting the items in the ledger and forgetting a few old ones.
local function ledger_update(plan, items)
  if not K.ledger then return function() end end
  local old = redis.call('ZRANGEBYSCORE', K.ledger, '-inf', plan.forget_below, 'LIMIT', 0, 2 * #items)
  return function()
    if #old > 0 then redis.call('ZREM', K.ledger, unpack(old)) end
    for _, item in ipairs(items) do redis.call('ZADD', K.ledger, item.score, item.mark) end
    redis.call('PEXPIRE', K.ledger, plan.ledger_ttl)
  end
end
