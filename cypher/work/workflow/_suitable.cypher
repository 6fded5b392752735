// Keeps task `t` of project `p` if $actor may take its $stage in the role $role.
WITH t WHERE CASE $stage
  WHEN 'work' THEN coalesce(t.workerRole = $role, true)
    AND (coalesce(p.allowFileOverlap, false) OR NOT EXISTS { (t)-[:TOUCHES]->(:MimirFile)<-[:HOLDS]-() })
  WHEN 'review' THEN coalesce(t.qcRole = $role, true)
    AND NOT EXISTS { MATCH (t)<-[:OF]-(a:MimirAttempt) WHERE a.outcome = 'submitted' AND a.agent = $actor }
  ELSE true END
