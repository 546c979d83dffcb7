/** @import { Course } from "#course" */
/** @import { Playhead } from "#playhead" */
import { byId, onKeys, typedById } from "#dom";

/**
 * Sets up the slider and the buttons of playback.
 * @param {Course} course
 * @param {Playhead} playhead
 */
export function showPlayer(course, playhead) {
  const [play, when, call] = [byId("play"), byId("now-when"), byId("now-step")];
  const slider = typedById("slider", HTMLInputElement);
  const speed = typedById("speed", HTMLSelectElement);
  const whole = course.clock[course.end];
  const [back, forward] = [() => playhead.skip(-1), () => playhead.skip(1)];

  play.addEventListener("click", () => playhead.toggle());
  byId("back").addEventListener("click", back);
  byId("forward").addEventListener("click", forward);
  speed.addEventListener("change", () => {
    playhead.speed = Number(speed.value);
  });
  slider.addEventListener("input", () => playhead.seek(course.positionAt(slider.valueAsNumber * whole)));
  onKeys(slider, {
    ...playhead.keys(),
    ArrowLeft: back,
    ArrowDown: back,
    ArrowRight: forward,
    ArrowUp: forward,
  });

  // The caption never shrinks, or the charts below it would jump under the reader's finger.
  const now = byId("now");
  new ResizeObserver(() => {
    now.style.minHeight = `${now.getBoundingClientRect().height}px`;
  }).observe(now);
  addEventListener("resize", () => now.style.removeProperty("min-height"));

  playhead.watch(() => {
    const { position, isPlaying } = playhead;
    const clock = course.clockAt(position);
    const caption = course.caption(position);
    when.textContent = caption.when;
    call.textContent = caption.what;
    slider.valueAsNumber = whole > 0 ? clock / whole : 0;
    slider.ariaValueText = when.textContent;
    play.ariaLabel = isPlaying ? "Pause" : "Play";
    play.classList.toggle("playing", isPlaying);
  });
}
