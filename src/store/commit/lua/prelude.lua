-- Opens every script.
--
-- ARGV[1]  MessagePack map. `keys` gives the index in KEYS of each role, and `probe` is below.
--          `follows` and `after` give the turn of a batch that was sent behind others (see batch.rs).
--          `decisive` names the fields that a part of the shape `fields` has (see forms.rs).
--          `records_db` is the database of records, where that is not `db`, the script's own.
-- ARGV[2]  MessagePack map, the plan (see batch.rs), for the scripts that take one.
--
-- Every script answers an array that starts with a status. Any of them may answer:
--   denied, command, key the user may not run that command; nothing was written
--   probe                call again with probe = 'now', then with probe = 'done'
--   probed               the answer to probe = 'now'
--
-- Scripts do not roll back, so whatever can fail is checked before the first write.

local call = cmsgpack.unpack(ARGV[1])
local K = {}
for role, index in pairs(call.keys) do K[role] = KEYS[index] end

-- An empty list that is never added to, so that no item needs one of its own.
local NOTHING = {}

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
      if not redis.acl_check_cmd(unpack(command)) then return {'denied', command[1], command[2]} end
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

-- A flat array of names and values as a table.
local function record(flat)
  local fields = {}
  for i = 1, #flat, 2 do fields[flat[i]] = flat[i + 1] end
  return fields
end

-- A plan gives a string that it expects as it is, or a long one as a list that holds its SHA-1.
local function is_like(found, expected)
  if type(expected) ~= 'table' then return found == expected end
  return found and redis.sha1hex(found) == expected[1]
end

local function are_like(found, expected)
  if #found ~= #expected then return false end
  for i = 1, #found do
    if found[i] ~= expected[i] and not is_like(found[i], expected[i]) then return false end
  end
  return true
end

local function column(items, name)
  local values = {}
  for i, item in ipairs(items) do values[i] = item[name] end
  return values
end

-- A full server refuses a script's first write if it could use memory, and none after that.
-- Steps that settle a move, and so free memory, start with this write that changes nothing.
local function even_when_full(hash) redis.call('HDEL', hash, '') end

-- Each container adds its ways of taking an item, under the name that plan.take gives.
--   need(plan)                  declares its writes
--   select(plan)                returns the items that may be taken and a string with a 1 or a 0
--                               for each item of the plan, or nothing if the source has shifted
--   removal(plan, items)        makes every read that it needs, and returns the function that writes
--   has(name)                   whether the source still has the item of that id or member
--   stays_reserved              the items stay in the source until a move across slots is closed
--   still_reserved(plan)        then returns those that are still there, and how many another client took
--   can_give_back(plan), give_back(plan)    undo the taking, when a move across slots is aborted
local takes = {}

-- Each container adds its ways of putting an item, under the name that plan.put gives.
--   type                        what the destination must be, if it exists
--   need(plan)                  declares its writes
--   refusal(plan, items)        returns a status unless the existing destination will take every item
--   write(plan, items)          returns the new ids, where there are any; or nil and a status, with nothing added
local puts = {}

-- A `select` that judges each item alone, and leaves the queue at least plan.floor long.
local function select_each(plan, length, holds)
  local room = plan.floor > 0 and length() - plan.floor or #plan.items
  local items, flags = {}, {}
  for i, item in ipairs(plan.items) do
    flags[i] = '0'
    if #items < room and not (item.form or NOTHING).is_left and holds(item, i) then
      items[#items + 1], flags[i] = item, '1'
    end
  end
  return items, table.concat(flags)
end
