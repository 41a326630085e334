// Added to each MiniWoB++ page: starts one seeded episode with no time limit, and reports its goal and score.
addEventListener('load', () => setTimeout(async () => {
  const report = (path, value) => fetch(path, { method: 'POST', body: value, keepalive: true });
  document.getElementById('reward-display').style.display = 'none';
  document.getElementById('click-canvas').style.display = 'none';
  core.countdownTimer = () => {};
  core.EPISODE_MAX_TIME = 2 ** 30;
  Math.seedrandom(SEED);
  core.startEpisodeReal();

  // The page's own ending would show the score, and offer another try.
  core.startEpisode = () => {
    report('/score', WOB_RAW_REWARD_GLOBAL);
    for (const el of document.body.children) el.style.display = 'none';
    document.body.append('The task has ended.');
  };
  while (!WOB_TASK_READY) await new Promise((resolve) => setTimeout(resolve, 50));
  const goal = core.getUtterance();
  report('/goal', goal.utterance ?? goal);
}));
