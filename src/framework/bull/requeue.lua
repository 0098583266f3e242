-- Chooses the writes with which Bull would retry a job. Resuming renames `paused` over `wait`, so a job
-- must join whichever is in use at this moment.

choose = function(keys, args)
  local list = type_of(keys.is_paused) == 'none' and keys.wait or keys.paused
  return {{args.push, list, args.id}, {'PUBLISH', args.channel, args.id, courtesy = true}}
end
