const players = [...document.querySelectorAll("audio")];
for (const player of players) {
  const cursor = player.closest("figure").querySelector(".cursor");
  const follow = () => {
    const share = Math.min(player.currentTime / cursor.dataset.seconds, 1);
    cursor.setAttribute("transform", `translate(${share * cursor.dataset.width})`);
    if (!player.paused) requestAnimationFrame(follow);
  };
  player.addEventListener("seeked", follow);
  player.addEventListener("play", () => {
    for (const other of players) if (other !== player) other.pause();
    follow();
  });
}
