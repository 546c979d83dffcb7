; The task is convex and symmetric, so the rooms can be kept alike. Holding 20 degrees takes 1 a slot.
; Stored heat decays by 0.9 a slot, so it pays only in the last cheap slot: heat to 22 there (3), coast (0),
; then top up (0.28). A room's 20 slots cost 9 + 3 + 2 * (0 + 0.28 + 8) = 28.56, and there are two rooms and
; five such periods.
; Optimum: 285.6
(define (problem heating-1)
  (:domain heating)
  (:objects office lab - room
    t0 t1 t2 t3 t4 t5 t6 t7 t8 t9 t10 t11 t12 t13 t14 t15 t16 t17 t18 t19
    t20 t21 t22 t23 t24 t25 t26 t27 t28 t29 t30 t31 t32 t33 t34 t35 t36 t37 t38 t39
    t40 t41 t42 t43 t44 t45 t46 t47 t48 t49 t50 t51 t52 t53 t54 t55 t56 t57 t58 t59
    t60 t61 t62 t63 t64 t65 t66 t67 t68 t69 t70 t71 t72 t73 t74 t75 t76 t77 t78 t79
    t80 t81 t82 t83 t84 t85 t86 t87 t88 t89 t90 t91 t92 t93 t94 t95 t96 t97 t98 t99
    t100 - slot)
  (:init (now t0) (adjoins office lab) (= (outside) 10) (= (temp office) 20) (= (temp lab) 20)
    (next t0 t1) (next t1 t2) (next t2 t3) (next t3 t4) (next t4 t5)
    (next t5 t6) (next t6 t7) (next t7 t8) (next t8 t9) (next t9 t10)
    (next t10 t11) (next t11 t12) (next t12 t13) (next t13 t14) (next t14 t15)
    (next t15 t16) (next t16 t17) (next t17 t18) (next t18 t19) (next t19 t20)
    (next t20 t21) (next t21 t22) (next t22 t23) (next t23 t24) (next t24 t25)
    (next t25 t26) (next t26 t27) (next t27 t28) (next t28 t29) (next t29 t30)
    (next t30 t31) (next t31 t32) (next t32 t33) (next t33 t34) (next t34 t35)
    (next t35 t36) (next t36 t37) (next t37 t38) (next t38 t39) (next t39 t40)
    (next t40 t41) (next t41 t42) (next t42 t43) (next t43 t44) (next t44 t45)
    (next t45 t46) (next t46 t47) (next t47 t48) (next t48 t49) (next t49 t50)
    (next t50 t51) (next t51 t52) (next t52 t53) (next t53 t54) (next t54 t55)
    (next t55 t56) (next t56 t57) (next t57 t58) (next t58 t59) (next t59 t60)
    (next t60 t61) (next t61 t62) (next t62 t63) (next t63 t64) (next t64 t65)
    (next t65 t66) (next t66 t67) (next t67 t68) (next t68 t69) (next t69 t70)
    (next t70 t71) (next t71 t72) (next t72 t73) (next t73 t74) (next t74 t75)
    (next t75 t76) (next t76 t77) (next t77 t78) (next t78 t79) (next t79 t80)
    (next t80 t81) (next t81 t82) (next t82 t83) (next t83 t84) (next t84 t85)
    (next t85 t86) (next t86 t87) (next t87 t88) (next t88 t89) (next t89 t90)
    (next t90 t91) (next t91 t92) (next t92 t93) (next t93 t94) (next t94 t95)
    (next t95 t96) (next t96 t97) (next t97 t98) (next t98 t99) (next t99 t100)
    (= (price t0) 1) (= (price t1) 1) (= (price t2) 1) (= (price t3) 1) (= (price t4) 1)
    (= (price t5) 1) (= (price t6) 1) (= (price t7) 1) (= (price t8) 1) (= (price t9) 1)
    (= (price t10) 2) (= (price t11) 2) (= (price t12) 2) (= (price t13) 2) (= (price t14) 2)
    (= (price t15) 2) (= (price t16) 2) (= (price t17) 2) (= (price t18) 2) (= (price t19) 2)
    (= (price t20) 1) (= (price t21) 1) (= (price t22) 1) (= (price t23) 1) (= (price t24) 1)
    (= (price t25) 1) (= (price t26) 1) (= (price t27) 1) (= (price t28) 1) (= (price t29) 1)
    (= (price t30) 2) (= (price t31) 2) (= (price t32) 2) (= (price t33) 2) (= (price t34) 2)
    (= (price t35) 2) (= (price t36) 2) (= (price t37) 2) (= (price t38) 2) (= (price t39) 2)
    (= (price t40) 1) (= (price t41) 1) (= (price t42) 1) (= (price t43) 1) (= (price t44) 1)
    (= (price t45) 1) (= (price t46) 1) (= (price t47) 1) (= (price t48) 1) (= (price t49) 1)
    (= (price t50) 2) (= (price t51) 2) (= (price t52) 2) (= (price t53) 2) (= (price t54) 2)
    (= (price t55) 2) (= (price t56) 2) (= (price t57) 2) (= (price t58) 2) (= (price t59) 2)
    (= (price t60) 1) (= (price t61) 1) (= (price t62) 1) (= (price t63) 1) (= (price t64) 1)
    (= (price t65) 1) (= (price t66) 1) (= (price t67) 1) (= (price t68) 1) (= (price t69) 1)
    (= (price t70) 2) (= (price t71) 2) (= (price t72) 2) (= (price t73) 2) (= (price t74) 2)
    (= (price t75) 2) (= (price t76) 2) (= (price t77) 2) (= (price t78) 2) (= (price t79) 2)
    (= (price t80) 1) (= (price t81) 1) (= (price t82) 1) (= (price t83) 1) (= (price t84) 1)
    (= (price t85) 1) (= (price t86) 1) (= (price t87) 1) (= (price t88) 1) (= (price t89) 1)
    (= (price t90) 2) (= (price t91) 2) (= (price t92) 2) (= (price t93) 2) (= (price t94) 2)
    (= (price t95) 2) (= (price t96) 2) (= (price t97) 2) (= (price t98) 2) (= (price t99) 2))
  (:goal (now t100))
  (:metric minimize (total-cost)))
