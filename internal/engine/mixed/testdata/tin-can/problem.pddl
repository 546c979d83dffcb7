; The area 2 pi r^2 + 2000 / r is least at r = (500 / pi)^(1/3) = 5.4193, where it is 6 pi r^2.
; Optimum: 553.581
(define (problem tin-can-1)
  (:domain tin-can)
  (:init (= (sheet-used) 0))
  (:goal (>= (volume) 1000))
  (:metric minimize (sheet-used)))
