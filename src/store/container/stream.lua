-- Streams. An item that is taken is acked in every group, and deleted.
--   entry     an entry that still exists
--   expired   the same, but only while it is unfinished and was not lately handed to a consumer

local function has_entry(key, id) return redis.call('XRANGE', key, id, id)[1] ~= nil end

-- Returns {id, owner, idle, deliveries}, or nil. Idle and deliveries are negative after XNACK.
local function pending_row(key, group, id) return redis.call('XPENDING', key, group, id, id, 1)[1] end

local function stream_length() return redis.call('XLEN', K.source) end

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

-- Whether a stream's counters prove that all the items, which are in order, are still there. That
-- spares reading each. Redis 6.2 does not record the highest id deleted.
local function entries_untouched(items)
  if #items <= 2 or type_of(K.source) ~= 'stream' then return false end
  local info = record(redis.call('XINFO', 'STREAM', K.source))
  local first, deleted = info['first-entry'], info['max-deleted-entry-id']
  return first and deleted and id_after(items[1].id, deleted) and not id_after(first[1], items[1].id)
    and not id_after(items[#items].id, info['last-generated-id'])
end

takes.entry = {stays_reserved = true}

function takes.entry.need()
  need('XDEL', K.source, 'x')
  if #groups_of(K.source) > 0 then need('XACK', K.source, 'x', 'x') end
end

function takes.entry.select(plan)
  if plan.floor == 0 and entries_untouched(plan.items) then return plan.items, string.rep('1', #plan.items) end
  return select_each(plan, stream_length, function(item) return has_entry(K.source, item.id) end)
end

function takes.entry.removal(_, items)
  local ids, groups = column(items, 'id'), groups_of(K.source)
  local exists = type_of(K.source) == 'stream'
  return function()
    for _, group in ipairs(groups) do redis.call('XACK', K.source, group.name, unpack(ids)) end
    if exists then redis.call('XDEL', K.source, unpack(ids)) end
  end
end

function takes.entry.can_give_back() return true end

function takes.entry.give_back() end

takes.expired = {need = takes.entry.need, removal = takes.entry.removal}

function takes.expired.select(plan)
  local groups = groups_of(K.source)
  return select_each(plan, stream_length, function(item)
    local unfinished = false
    for _, group in ipairs(groups) do
      local row = pending_row(K.source, group.name, item.id)
      if row and row[3] >= 0 and row[3] < item.idle then return false end
      unfinished = unfinished or row or id_after(item.id, group['last-delivered-id'])
    end
    return unfinished and has_entry(K.source, item.id)
  end)
end

-- A deleted entry can't return under its old id.
function takes.expired.can_give_back() return false end

puts.stream = {type = 'stream'}

function puts.stream.need() need('XADD', K.to, 'x', 'x', 'x') end

-- XADD must not run out of ids half-way. A single one can fail alone.
function puts.stream.refusal(_, items)
  if #items == 1 then return end
  local last = record(redis.call('XINFO', 'STREAM', K.to))['last-generated-id']
  if last:find('^18446744073709551615%-') then return {'refused', 'ids'} end
end

function puts.stream.write(_, items)
  local ids = {}
  for i, item in ipairs(items) do ids[i] = redis.call('XADD', K.to, '*', unpack(item.body)) end
  return ids
end
