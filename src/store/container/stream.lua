-- Streams. An item that is taken is acked in every group, and deleted.
--   entry     an entry that still has the bytes that were read, and stands with the groups as planned
--   expired   the same, but only while it is unfinished and was not lately handed to a consumer

local function has_entry(key, id) return redis.call('XRANGE', key, id, id)[1] ~= nil end

-- Returns {id, owner, idle, deliveries}, or nil. Idle and deliveries are negative after XNACK.
local function pending_row(key, group, id) return redis.call('XPENDING', key, group, id, id, 1)[1] end

local function stream_length() return redis.call('XLEN', K.source) end

local known_groups = {}

local function groups_of(key)
  if not known_groups[key] then
    known_groups[key] = {}
    if type_of(key) == 'stream' then
      for i, flat in ipairs(redis.call('XINFO', 'GROUPS', key)) do known_groups[key][i] = record(flat) end
    end
  end
  return known_groups[key]
end

-- Ids have 64-bit parts, which Lua's numbers would round.
local function id_after(a, b)
  local function padded(id)
    return (id:gsub('%d+', function(digits) return string.rep('0', 20 - #digits) .. digits end))
  end
  return padded(a) > padded(b)
end

-- Returns a function that says of an item whether its entry has the bytes that were read, or nil if
-- it has no entry. An id proves nothing, since a stream can be made anew with the same ids. The
-- items of a reservation from release 0.1 have no fields.
local function comparison(items)
  local entries = {}
  if type_of(K.source) ~= 'stream' then return function() end end
  for _, entry in ipairs(redis.call('XRANGE', K.source, items[1].id, items[#items].id, 'COUNT', #items)) do
    entries[entry[1]] = entry
  end
  return function(item)
    local entry = entries[item.id] or redis.call('XRANGE', K.source, item.id, item.id)[1]
    return entry and (not item.fields or are_like(entry[2], item.fields))
  end
end

-- The ids of the items that are pending in any group.
local function pending_among(items)
  local ids = {}
  for _, group in ipairs(groups_of(K.source)) do
    if group.pending > 0 and redis.call('XPENDING', K.source, group.name, items[1].id, items[#items].id, 1)[1] then
      for _, item in ipairs(items) do
        if pending_row(K.source, group.name, item.id) then ids[item.id] = true end
      end
    end
  end
  return ids
end

-- Whether every group has finished all the items, or none has read any, as plan.standing asks.
local function stand_as_planned(plan, items)
  if not plan.standing or #items == 0 then return true end
  for _, group in ipairs(groups_of(K.source)) do
    local cursor = group['last-delivered-id']
    if plan.standing == 'finished' and id_after(items[#items].id, cursor) then return false end
    if plan.standing == 'unread' and not id_after(items[1].id, cursor) then return false end
  end
  return next(pending_among(items)) == nil
end

takes.entry = {stays_reserved = true}

function takes.entry.need()
  need('XDEL', K.source, 'x')
  if #groups_of(K.source) > 0 then need('XACK', K.source, 'x', 'x') end
end

function takes.entry.has(id) return type_of(K.source) == 'stream' and has_entry(K.source, id) end

function takes.entry.select(plan)
  local items, flags = select_each(plan, stream_length, comparison(plan.items))
  if stand_as_planned(plan, items) then return items, flags end
end

function takes.entry.removal(_, items)
  local ids, groups = column(items, 'id'), groups_of(K.source)
  return function()
    for _, group in ipairs(groups) do redis.call('XACK', K.source, group.name, unpack(ids)) end
    redis.call('XDEL', K.source, unpack(ids))
  end
end

function takes.entry.still_reserved(plan)
  local is_as_read, pending = comparison(plan.items), plan.standing and pending_among(plan.items) or {}
  local items, contested = {}, 0
  for _, item in ipairs(plan.items) do
    local remains = is_as_read(item)
    if remains then items[#items + 1] = item end
    if not remains or pending[item.id] then contested = contested + 1 end
  end
  return items, contested
end

function takes.entry.can_give_back() return true end

function takes.entry.give_back() end

takes.expired = {need = takes.entry.need, removal = takes.entry.removal}

function takes.expired.select(plan)
  local groups, is_as_read = groups_of(K.source), comparison(plan.items)
  return select_each(plan, stream_length, function(item)
    local unfinished = false
    for _, group in ipairs(groups) do
      local row = group.pending > 0 and pending_row(K.source, group.name, item.id)
      if row and row[3] >= 0 and row[3] < item.idle then return false end
      unfinished = unfinished or row or id_after(item.id, group['last-delivered-id'])
    end
    return unfinished and is_as_read(item)
  end)
end

-- A deleted entry can't return under its old id.
function takes.expired.can_give_back() return false end

puts.stream = {type = 'stream'}

function puts.stream.need() need('XADD', K.to, 'x', 'x', 'x') end

-- The groups in plan.readers must still be there, and with plan.one_reader there may be no second.
function puts.stream.refusal(plan)
  if not plan.readers then return end
  local groups, exists = groups_of(K.to), {}
  for _, group in ipairs(groups) do exists[group.name] = true end
  for _, name in ipairs(plan.readers) do
    if not exists[name] then return {'refused', 'reader gone', name} end
  end
  if plan.one_reader and #groups > 1 then return {'refused', 'reader added'} end
end

-- XADD must not run out of ids half-way. Only XINFO STREAM would tell beforehand, and that copies
-- two entries of any size, so the first new id tells instead.
function puts.stream.write(_, items)
  local ids = {}
  for i, item in ipairs(items) do
    ids[i] = redis.call('XADD', K.to, '*', unpack(item.body))
    if i == 1 and #items > 1 and ids[1]:find('^18446744073709551615%-') then
      redis.call('XDEL', K.to, ids[1])
      return nil, {'refused', 'ids'}
    end
  end
  return ids
end
