-- The writes to an item's own keys. item.effects lists commands, each with its key in second place.
--
-- An effect with `args` instead is chosen here, by a framework's own Lua, which comes after this file
-- and sets choose(keys, args). That may read, and returns a list of commands, or nothing to leave the
-- item where it is. Such an effect has `keys` too, unless they are those of the one before it.
--
-- A command that depends on earlier writes has a function `instead`, which runs in its place.

local choose = nil

-- For each command: the type that its key must have, if any, and arguments that make it fail or do
-- nothing. One without them fails only on a key of another type.
local EFFECTS = {
  LPUSH = {type = 'list'}, RPUSH = {type = 'list'}, SADD = {type = 'set'}, INCR = {type = 'string'},
  SET = {type = 'string', harmless = {'x', 'x'}},
  HSET = {type = 'hash', harmless = {'x', 'x', 'x'}}, HDEL = {type = 'hash', harmless = {''}},
  ZADD = {type = 'zset', harmless = {'x', 'x'}}, ZREM = {type = 'zset', harmless = {''}},
  XADD = {type = 'stream', harmless = {'x', 'x', 'x'}},
  SREM = {type = 'set', harmless = {''}}, RPOP = {type = 'list', harmless = {'x'}},
  LINSERT = {type = 'list', harmless = {'x', 'x', 'x'}}, RENAME = {},
  LINDEX = {type = 'list', harmless = {'x'}}, ZCOUNT = {type = 'zset', harmless = {'x', 'x'}},
  PEXPIRE = {harmless = {'x'}}, PERSIST = {}, DEL = {},
}

-- Redis 6.2 gives a user the same commands on all its keys, and can only be asked by trying. `decoy`
-- is a key on which that does no harm.
local function need_verb(verb, decoy)
  local effect, found = EFFECTS[verb], type_of(decoy)
  if effect.harmless then
    need(verb, decoy, unpack(effect.harmless))
  elseif not effect.type then
    if type_of(K.reservation) == 'none' then need(verb, K.reservation) end
  elseif found ~= 'none' and found ~= effect.type then
    need(verb, decoy, verb ~= 'INCR' and 'x' or nil)
  end
end

-- RAISE is our own: it sets a counter, unless that is as high already.
local function raising(command)
  return {'SET', command[2], command[3], unless_reached = tonumber(command[3])}
end

-- RECORD is our own too: the command that follows its key goes to the database of records.
local function recording(effect)
  local command = {effect[3], effect[2], unpack(effect, 4)}
  command.instead = function() on_record(unpack(command)) end
  return command
end

local OWN_VERBS = {RAISE = raising, RECORD = recording}

local latest_keys = nil

-- The effects as commands, with the chosen ones in their places.
local function commands_of(item)
  local commands = {}
  for _, effect in ipairs(item.effects) do
    if effect.args then
      latest_keys = effect.keys or latest_keys
      local chosen = choose(latest_keys, effect.args)
      item.is_left = item.is_left or not chosen
      for _, command in ipairs(chosen or NOTHING) do commands[#commands + 1] = command end
    else
      local translate = OWN_VERBS[effect[1]]
      commands[#commands + 1] = translate and translate(effect) or effect
    end
  end
  return commands
end

-- Leaves nothing but commands in each item's effects, and declares those. From Redis 7, a user may
-- have other commands on each key, so each is asked about on the key that it writes.
local function need_effects(plan, decoy)
  local declared, by_key = {}, redis.acl_check_cmd ~= nil
  for _, item in ipairs(plan.items) do
    if item.effects then
      item.effects = commands_of(item)
      for _, command in ipairs(item.effects) do
        local verb = command[1]
        local subject = by_key and command[2] or ''
        if EFFECTS[verb] and declared[verb] ~= subject then
          if command.unless_reached then need('GET', command[2]) end
          if by_key then needs[#needs + 1] = command else need_verb(verb, decoy) end
          declared[verb] = subject
        end
      end
    end
  end
end

-- Returns a status unless each key is missing, or of the type that its command needs.
local function unless_effects_fit(items)
  local found = {}
  for _, item in ipairs(items) do
    for _, command in ipairs(item.effects or NOTHING) do
      local effect, key = EFFECTS[command[1]], command[2]
      if effect and effect.type then
        found[key] = found[key] or types_read[key] or type_of(key)
        if found[key] == 'none' then found[key] = effect.type end
        if found[key] ~= effect.type then return {'refused', 'type', found[key], key} end
      end
    end
  end
end

-- With the arguments of two calls in one, these commands do what both calls would.
local JOINABLE = {LPUSH = true, RPUSH = true, SADD = true, HSET = true, ZADD = true}
-- This is far below what `unpack` can take.
local LONGEST_JOINED = 1000

-- The items' commands, in fewer calls. Each key still gets its writes in their order.
local function joined(items)
  local commands, latest = {}, {}
  for _, item in ipairs(items) do
    for _, command in ipairs(item.effects or NOTHING) do
      local verb, earlier = command[1], latest[command[2]]
      local is_plain = earlier and not earlier.instead and not command.instead
      if is_plain and earlier[1] == verb and JOINABLE[verb] and #earlier + #command <= LONGEST_JOINED then
        for i = 3, #command do earlier[#earlier + 1] = command[i] end
      else
        commands[#commands + 1], latest[command[2]] = command, command
      end
    end
  end
  return commands
end

-- A command that only tells listeners is marked `courtesy`, and its failure must not undo a move.
local function apply_effects(items)
  for _, command in ipairs(joined(items)) do
    if command.instead then
      command.instead()
    elseif command.courtesy then
      redis.pcall(unpack(command))
    elseif not command.unless_reached or (tonumber(redis.call('GET', command[2])) or 0) < command.unless_reached then
      redis.call(unpack(command))
    end
  end
end

-- For a framework's Lua: the commands that move all of one list into another, whose workers take from the right.
local function joining_lists(from, to)
  if type_of(from) == 'none' then return {} end
  if type_of(to) == 'none' then return {{'RENAME', from, to}} end
  local function append()
    for _ = 1, redis.call('LLEN', from) do redis.call('LPUSH', to, redis.call('RPOP', from)) end
  end
  return {{'RPOP', from, instead = function() end}, {'LPUSH', to, '', instead = append}}
end

-- A job reaches its queue through its effects alone, so plan.to_type says what that is.
puts.effects = {}

function puts.effects.need() end

function puts.effects.write() return {} end
