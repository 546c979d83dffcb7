/** @import { Course } from "#course" */
/** @import { Playhead } from "#playhead" */
import { byId, onKeys, typedById } from "#dom";
import { numberText } from "#numbers";

/**
 * Sets up the slider and the buttons of playback.
 * @param {Course} course
 * @param {Playhead} playhead
 */
export function showPlayer(course, playhead) {
  const [play, when, call] = [byId("play"), byId("now-when"), byId("now-step")];
  const slider = typedById("slider", HTMLInputElement);
  const speed = typedById("speed", HTMLSelectElement);
  const { steps } = course.report;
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

  playhead.watch(() => {
    const { position, isPlaying } = playhead;
    const clock = course.clockAt(position);
    const step = playhead.step === 1 && clock < (course.report.starts?.[0] ?? 0) ? 0 : playhead.step;
    const stepText = step === 0 ? "Start" : `Step ${numberText(step)} of ${numberText(steps.length)}`;
    when.textContent = course.isTimed ? `${stepText} · time ${numberText(clock, 4)}` : stepText;
    call.textContent = step === 0 ? "" : `(${steps[step - 1]})`;
    slider.valueAsNumber = whole > 0 ? clock / whole : 0;
    slider.ariaValueText = when.textContent;
    play.ariaLabel = isPlaying ? "Pause" : "Play";
    play.classList.toggle("playing", isPlaying);
  });
}
