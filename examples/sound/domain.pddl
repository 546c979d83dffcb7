; Electric boats with a turning radius survey sites in their hours, share a charger, and keep clear of islands and ferries.
; Metres, minutes and watt-hours.
(define (domain sound)
  (:types boat ferry - vessel site island charger)
  (:predicates (free ?b - boat) (switched-on ?b - boat) (open ?s - site) (surveyed ?s - site) (vacant ?c - charger))
  (:functions (x ?v - vessel) (y ?v - vessel) (heading ?b - boat) (battery ?b - boat)
              (vx ?f - ferry) (vy ?f - ferry) (top-speed) (turning-radius) (capacity) (berth))

  (:constraints (forall (?b - boat) (and
    (always (>= (battery ?b) 0))
    (forall (?i - island) (always (not (inside ((x ?b) (y ?b)) ?i))))
    (forall (?f - ferry) (always (>= (norm (- (x ?b) (x ?f)) (- (y ?b) (y ?f))) (berth)))))))

  (:durative-action steer
    :parameters (?b - boat ?speed ?turn-rate - number)
    :duration (>= ?duration 0)
    :condition (and (at start (free ?b)) (at start (>= ?speed 0)) (at start (<= ?speed (top-speed)))
                    (at start (<= (abs ?turn-rate) (/ ?speed (turning-radius)))))
    :effect (and (at start (not (free ?b))) (at end (free ?b))
                 (increase (x ?b) (* #t ?speed (cos (heading ?b))))
                 (increase (y ?b) (* #t ?speed (sin (heading ?b))))
                 (increase (heading ?b) (* #t ?turn-rate))
                 (decrease (battery ?b) (* #t 0.1 ?speed))))

  (:durative-action survey
    :parameters (?b - boat ?s - site)
    :duration (= ?duration 3)
    :condition (and (at start (free ?b)) (over all (open ?s)) (over all (inside ((x ?b) (y ?b)) ?s)))
    :effect (and (at start (not (free ?b))) (at end (free ?b)) (at end (surveyed ?s))))

  (:durative-action charge
    :parameters (?b - boat ?c - charger)
    :duration (>= ?duration 1)
    :condition (and (at start (free ?b)) (at start (vacant ?c)) (at start (inside ((x ?b) (y ?b)) ?c))
                    (over all (<= (battery ?b) (capacity))))
    :effect (and (at start (not (free ?b))) (at start (not (vacant ?c))) (at end (free ?b)) (at end (vacant ?c))
                 (increase (battery ?b) (* #t 40))))

  (:process instruments
    :parameters (?b - boat)
    :precondition (switched-on ?b)
    :effect (decrease (battery ?b) (* #t 1)))

  (:process ply
    :parameters (?f - ferry)
    :precondition (and)
    :effect (and (increase (x ?f) (* #t (vx ?f))) (increase (y ?f) (* #t (vy ?f))))))
