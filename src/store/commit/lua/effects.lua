-- The writes to an item's own keys. A form's effects are commands, each with its key in second place.
--
-- An effect with `args` instead is chosen here, once for the form, by a framework's own Lua. That comes
-- after this file and sets choose(keys, args, id). It may read, and returns a list of commands, or nothing
-- to leave the items where they are. `id` stands for each job's id, and can only be put in a command.
--
-- A command that depends on earlier writes has a function `instead`, which is given it to run in its place.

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

local OWN_VERBS = {}

-- RAISE is our own: it sets a counter, unless that is as high already.
local function raise(command)
  if (tonumber(redis.call('GET', command[2])) or 0) < tonumber(command[3]) then redis.call(unpack(command)) end
end

function OWN_VERBS.RAISE(effect) return {'SET', effect[2], effect[3], instead = raise} end

-- RECORD is our own too: the command that follows its key goes to the database of records.
function OWN_VERBS.RECORD(effect)
  local command = {effect[3], effect[2], unpack(effect, 4)}
  command.instead = function() on_record(unpack(command)) end
  return command
end

-- The effects as commands, with the chosen ones in their places.
local function commands_of(form)
  local commands = {}
  for _, effect in ipairs(form.effects) do
    if effect.args then
      local chosen = choose(effect.keys, effect.args, effect.id)
      form.is_left = form.is_left or not chosen
      for _, command in ipairs(chosen or NOTHING) do commands[#commands + 1] = command end
    else
      local translate = OWN_VERBS[effect[1]]
      commands[#commands + 1] = translate and translate(effect) or effect
    end
  end
  return commands
end

-- From Redis 7, a user may have other commands on each key, so a command is asked about on each that it
-- writes. Only a denied one is declared, since the answer to the others is known.
local function need_on_each_key(command)
  local verb, keys = command[1], keys_of(command)
  local args = EFFECTS[verb].harmless or {unpack(filled(command, 1), 3)}
  for _, key in ipairs(keys) do
    if not redis.acl_check_cmd(verb, key, unpack(args)) then return need(verb, key, unpack(args)) end
  end
end

-- Leaves nothing but commands in each form's effects, and declares those.
local function need_effects(plan, decoy)
  local declared = {}
  for _, form in ipairs(plan.forms) do
    form.effects = commands_of(form)
    for _, command in ipairs(form.effects) do
      local verb = command[1]
      local subject = redis.acl_check_cmd and command[2] or ''
      if EFFECTS[verb] and declared[verb] ~= subject then
        declared[verb] = subject
        if redis.acl_check_cmd then need_on_each_key(command) else need_verb(verb, decoy) end
      end
      for _, key in ipairs(command.instead == raise and keys_of(command) or NOTHING) do need('GET', key) end
    end
  end
end

-- Returns a status unless each key is missing, or of the type that its command needs.
local function unless_effects_fit(items)
  for _, item in ipairs(items) do
    for _, command in ipairs(item.form and item.form.effects or NOTHING) do
      local wanted = not command.fits and (EFFECTS[command[1]] or NOTHING).type
      if wanted then
        local key = filled(command, item.nth)[2]
        local found = types_read[key] or type_of(key)
        if found ~= wanted and found ~= 'none' then return {'refused', 'type', found, key} end
        types_read[key] = wanted
        -- A key that the form's items share is looked at once.
        command.fits = command.columns[1] ~= 2
      end
    end
  end
end

-- With the arguments of two calls in one, these commands do what both calls would.
local JOINABLE = {LPUSH = true, RPUSH = true, SADD = true, HSET = true, ZADD = true}
-- This is far below what `unpack` can take.
local LONGEST_JOINED = 1000

-- A command that only tells listeners is marked `courtesy`, and its failure must not undo a move.
local function run(command)
  if command.instead then return command.instead(command) end
  return (command.courtesy and redis.pcall or redis.call)(unpack(command))
end

-- Writes to a key that the items share are put off, and joined in fewer calls. Each key still gets its
-- writes in their order. The very first is not put off, since by it a full server judges the script.
local function apply_effects(items)
  local put_off, has_written = {}, false
  for _, item in ipairs(items) do
    for _, command in ipairs(item.form and item.form.effects or NOTHING) do
      filled(command, item.nth)
      local verb, key = command[1], command[2]
      local joins = has_written and JOINABLE[verb] and command.columns[1] ~= 2 and not command.instead
      local earlier = put_off[key]
      if earlier and not (joins and earlier[1] == verb and #earlier + #command <= LONGEST_JOINED) then
        run(earlier)
        put_off[key], earlier = nil, nil
      end
      if not joins then
        run(command)
      elseif not earlier then
        put_off[key] = {unpack(command)}
      else
        for i = 3, #command do earlier[#earlier + 1] = command[i] end
      end
      has_written = true
    end
  end
  for _, command in pairs(put_off) do run(command) end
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
