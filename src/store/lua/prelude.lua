-- Opens every script.
--
-- ARGV[1]  MessagePack map. `keys` gives the index in KEYS of each role, and `probe` is below.
-- ARGV[2]  MessagePack map, the plan (see batch.rs), for the scripts that take one.
--
-- Every script answers an array that starts with a status. Any of them may answer:
--   denied, command      the user may not run that command; nothing was written
--   probe                call again with probe = 'now', then with probe = 'done'
--   probed               the answer to probe = 'now'
--
-- Scripts do not roll back, so whatever can fail is checked before the first write.

local call = cmsgpack.unpack(ARGV[1])
local K = {}
for role, index in pairs(call.keys) do K[role] = KEYS[index] end

local needs = {}

-- Declares a write that the script may make. The arguments must make it fail or do nothing.
local function need(...) needs[#needs + 1] = {...} end

-- A status to return unless every declared write is permitted. Redis 6.2 can only be asked by
-- trying, and that must be a call of its own: after any write, a script is no longer stopped by
-- a full server.
local function unless_permitted()
  if not redis.acl_check_cmd and not call.probe then return {'probe'} end
  for _, command in ipairs(needs) do
    if redis.acl_check_cmd then
      if not redis.acl_check_cmd(unpack(command)) then return {'denied', command[1]} end
    elseif call.probe == 'now' then
      local reply = redis.pcall(unpack(command))
      if type(reply) == 'table' and reply.err and reply.err:find('user executing') then
        return {'denied', command[1]}
      end
    end
  end
  if call.probe == 'now' then return {'probed'} end
end

local function type_of(key) return redis.call('TYPE', key).ok end

local function is_list_or_missing(key)
  local found = type_of(key)
  return found == 'list' or found == 'none'
end

-- A flat array of names and values as a table.
local function record(flat)
  local fields = {}
  for i = 1, #flat, 2 do fields[flat[i]] = flat[i + 1] end
  return fields
end

local function has_entry(key, id) return redis.call('XRANGE', key, id, id)[1] ~= nil end

-- {id, owner, idle, deliveries}, or nil. Idle and deliveries are negative after XNACK.
local function pending_row(key, group, id) return redis.call('XPENDING', key, group, id, id, 1)[1] end

local function column(items, name)
  local values = {}
  for i, item in ipairs(items) do values[i] = item[name] end
  return values
end

-- Wakes a Laravel worker for each of `count` new elements.
local function notify(key, count)
  local ones = {}
  for i = 1, count do ones[i] = '1' end
  redis.call('RPUSH', key, unpack(ones))
end

-- A full server refuses a script's first write if it could use memory, and none after that.
-- Steps that settle a move, and so free memory, start with this write that changes nothing.
local function even_when_full(hash) redis.call('HDEL', hash, '') end
