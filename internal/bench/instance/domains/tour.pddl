; A round trip through all regions. The planner also chooses where the trip begins.
(define (domain tour)
  (:requirements :typing :negative-preconditions :numeric-fluents :real-parameters :regions)
  (:types zone)
  (:predicates (under-way) (visited ?z - zone))
  (:functions (x) (y) (first-x) (first-y) (total-cost))

  (:action begin
    :parameters (?x ?y - number)
    :precondition (not (under-way))
    :effect (and (under-way)
                 (assign (first-x) ?x) (assign (x) ?x)
                 (assign (first-y) ?y) (assign (y) ?y)))

  (:action travel
    :parameters (?east ?north - number)
    :precondition (under-way)
    :effect (and (increase (x) ?east)
                 (increase (y) ?north)
                 (increase (total-cost) (norm ?east ?north))))

  (:action visit
    :parameters (?z - zone)
    :precondition (and (under-way) (inside ((x) (y)) ?z))
    :effect (visited ?z)))
