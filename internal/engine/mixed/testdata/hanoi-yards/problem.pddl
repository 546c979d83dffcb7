; The yards lie in a row, so the crane need only stop on their facing edges, x = 1, 10, 11 and 20. An
; exhaustive search over those stops and the stacks gives 15 lifts, as many lowerings, and 355 of travel.
; Optimum: 385
(define (problem hanoi-yards-1)
  (:domain hanoi-yards)
  (:objects west mid east - yard west-floor mid-floor east-floor - support d1 d2 d3 d4 - disc)
  (:regions (west (rect 0 -2 1 2)) (mid (rect 10 -2 11 2)) (east (rect 20 -2 21 2)))
  (:init (empty) (= (x) 1) (= (y) 0)
    (on d1 d2) (on d2 d3) (on d3 d4) (on d4 west-floor) (clear d1) (clear mid-floor) (clear east-floor)
    (in d1 west) (in d2 west) (in d3 west) (in d4 west)
    (in west-floor west) (in mid-floor mid) (in east-floor east)
    (= (size d1) 1) (= (size d2) 2) (= (size d3) 3) (= (size d4) 4)
    (= (size west-floor) 9) (= (size mid-floor) 9) (= (size east-floor) 9))
  (:parameters-bound (<= -20 ?dx 20) (<= -20 ?dy 20))
  (:goal (and (on d1 d2) (on d2 d3) (on d3 d4) (on d4 east-floor)))
  (:metric minimize (total-cost)))
