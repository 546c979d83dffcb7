; The least speed that reaches distance d at height h is sqrt(g * (h + sqrt(d^2 + h^2))) = sqrt(9.81 * 80),
; at the angle atan(2).
; Optimum: 28.0143
(define (problem ballistic-1)
  (:domain ballistic)
  (:init (have-ball) (= (gravity) 9.81) (= (hoop-distance) 40) (= (hoop-height) 30) (= (effort) 0))
  (:parameters-bound (<= 0 ?speed 60) (<= 0 ?angle 1.5))
  (:goal (= (height-at-hoop) (hoop-height)))
  (:metric minimize (effort)))
