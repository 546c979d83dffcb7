; A route of length L takes L + 2 * (L - 4). A full charge does not last from the glade to the goal, so the
; route touches the knoll, at best at (12, 3): L = 2 * sqrt(153). That route crosses the glade within the
; first 4.
; Optimum: 66.2159
(define (problem solar-rover-1)
  (:domain solar-rover)
  (:objects glade knoll - clearing)
  (:regions (glade (rect 2 -1 4 2)) (knoll (rect 10 3 14 5)))
  (:init (= (x) 0) (= (y) 0) (= (charge) 4) (= (full-charge) 13) (= (hours) 0))
  (:goal (and (= (x) 24) (= (y) 0)))
  (:metric minimize (hours)))
