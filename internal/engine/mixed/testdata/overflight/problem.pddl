; With no metric the cost is the distance. The route must reach y = 6 and y = -6, so it covers 24 in y and
; 32 in x: at least 40. The route through (8, 6) and (24, -6) attains that and crosses the clover.
; Optimum: 40
(define (problem overflight-1)
  (:domain overflight)
  (:objects wheat barley clover - field)
  (:regions (wheat (rect 5 6 11 9)) (barley (rect 21 -9 27 -6)) (clover (circle 16 0 1)))
  (:init (= (px) 0) (= (py) 0))
  (:parameters-bound (<= -10 ?u 10) (<= -10 ?v 10) (<= 0 ?t 1))
  (:goal (and (forall (?f - field) (seen ?f)) (= (px) 32) (= (py) 0))))
