-- Writes the receipt of a run that has taken nothing yet. Keys: receipt. Call: kept.

-- The first write lets a full server accept the second.
redis.call('DEL', K.receipt)
redis.call('SET', K.receipt, '0 0 ', 'PX', call.kept)
return {'done'}
