(** Written by formal/check --write from the catalogue. Do not edit. *)
From Coq Require Import List.
From MTL Require Import Definitions.
Import ListNotations.

(** * zhang2015.mcdiarmid *)

Definition zhang2015_mcdiarmid : Prop :=
  forall (n : nat) (a epsilon : R) (X : Type) (rest : X) (D : nat -> law X) (f : (nat -> X) -> R),
  1 <= INR n ->
  0 < a ->
  0 < epsilon ->
  (forall i, is_law (D i)) ->
  bounded_differences n 1 f a ->
  chance_le (joint rest D n) (fun _ => epsilon) (fun x => f x - joint rest D n f)
    <= exp (- (2 * epsilon ^ 2 / (INR n * a ^ 2))).

(** * zhang2015.theorem1 *)

Definition zhang2015_theorem1 : Prop :=
  forall (n q : nat) (a epsilon : R) (X : Type) (rest : X) (D : nat -> law X) (f : (nat -> X) -> R),
  1 <= INR n ->
  1 <= INR q ->
  0 < a ->
  0 < epsilon ->
  INR n / INR q = floor (INR n / INR q) ->
  (forall i, is_law (D i)) ->
  bounded_differences n q f a ->
  chance_le (joint rest D n) (fun _ => epsilon) (fun x => f x - joint rest D n f)
    <= exp (- (2 * INR q * epsilon ^ 2 / (INR n * a ^ 2))).

(** * zhang2015.theorem2 *)

Definition zhang2015_theorem2 : Prop :=
  forall (m n0 : nat) (tau M delta : R) (X : Type) (rest : X) (D : nat -> law X) (l l' : learner X),
  1 <= INR m ->
  1 <= INR n0 ->
  0 <= tau ->
  0 <= M ->
  0 < delta /\ delta < 1 ->
  (forall i, is_law (D i)) ->
  losses_within l M ->
  uniformly_stable m n0 l l' tau ->
  1 - delta <= chance_le (over_samples rest D m n0) (risk D m l)
    (fun S => let R_emp := empirical_risk m n0 l S in
      R_emp + 2 * tau + (4 * INR n0 * tau + INR m * M) * sqrt (ln (1 / delta) / (2 * INR n0))).

(** * zhang2015.equation5 *)

Definition zhang2015_equation5 : Prop :=
  forall (n0 : nat) (tau M delta : R) (X : Type) (rest : X) (D : nat -> law X) (l l' : learner X),
  1 <= INR n0 ->
  0 <= tau ->
  0 <= M ->
  0 < delta /\ delta < 1 ->
  (forall i, is_law (D i)) ->
  losses_within l M ->
  uniformly_stable 1 n0 l l' tau ->
  1 - delta <= chance_le (over_samples rest D 1 n0) (risk D 1 l)
    (fun S => let R_emp := empirical_risk 1 n0 l S in
      R_emp + 2 * tau + (4 * INR n0 * tau + M) * sqrt (ln (1 / delta) / (2 * INR n0))).

(** * zhang2015.equation6 *)

Definition zhang2015_equation6 : Prop :=
  forall (m n0 : nat) (tau M delta : R) (X : Type) (rest : X) (D : nat -> law X) (l l' : learner X),
  1 <= INR m ->
  1 <= INR n0 ->
  0 <= tau ->
  0 <= M ->
  0 < delta /\ delta < 1 ->
  (forall i, is_law (D i)) ->
  losses_within l M ->
  stable_by_task m n0 l l' tau ->
  1 - delta <= chance_le (over_samples rest D m n0) (risk D m l)
    (fun S => let R_emp := empirical_risk m n0 l S in
      R_emp + 2 * tau + (4 * INR n0 * tau + INR m * M) * sqrt (ln (INR m / delta) / (2 * INR n0))).

(** * bousquet2002.uniform_stability *)

Definition bousquet2002_uniform_stability : Prop :=
  forall (m n0 : nat) (tau M delta : R) (X : Type) (rest : X) (D : nat -> law X) (l l' : learner X),
  1 <= INR m ->
  1 <= INR n0 ->
  0 <= tau ->
  0 <= M ->
  0 < delta /\ delta < 1 ->
  INR m = 1 ->
  (forall i, is_law (D i)) ->
  losses_within l M ->
  uniformly_stable m n0 l l' tau ->
  1 - delta <= chance_le (over_samples rest D m n0) (risk D m l)
    (fun S => let R_emp := empirical_risk m n0 l S in
      R_emp + 2 * tau + (4 * INR n0 * tau + M) * sqrt (ln (1 / delta) / (2 * INR n0))).

(** * mtlbounds.theorem_a *)

Definition mtlbounds_theorem_a : Prop :=
  forall (m n0 : nat) (kappa sigma sigma_eval Q : R) (d : nat) (e : trial) (W W' : matrix) (K P : matrix) (h : matrix -> R),
  1 <= INR m ->
  1 <= INR n0 ->
  0 < kappa ->
  0 < sigma ->
  0 <= sigma_eval ->
  0 < Q ->
  definite_with_inverse m K P ->
  convex h ->
  coupling_at_most m K Q ->
  valid_trial m d (fun _ => n0) kappa sigma sigma_eval e ->
  fits m d (fun _ => n0) (general_penalty m d P h) e W W' ->
  loss_change m d e W W'
    <= sigma * sigma_eval * kappa ^ 2 * Q / INR n0.

(** * mtlbounds.theorem_a_unequal *)

Definition mtlbounds_theorem_a_unequal : Prop :=
  forall (m : nat) (kappa sigma sigma_eval Q Q_n : R) (d : nat) (e : trial) (W W' : matrix) (n : nat -> nat) (K P : matrix) (h : matrix -> R),
  1 <= INR m ->
  0 < kappa ->
  0 < sigma ->
  0 <= sigma_eval ->
  0 < Q ->
  0 < Q_n ->
  definite_with_inverse m K P ->
  convex h ->
  coupling_at_most m K Q ->
  coupling_at_most m (fun i j => K i j / (INR (n i) * INR (n j))) Q_n ->
  valid_trial m d n kappa sigma sigma_eval e ->
  fits m d n (general_penalty m d P h) e W W' ->
  loss_change m d e W W'
    <= sigma * sigma_eval * kappa ^ 2 * sqrt (Q * Q_n).

(** * zhang2015.theorem3 *)

Definition zhang2015_theorem3 : Prop :=
  forall (m n0 : nat) (kappa sigma lambda1 : R) (d : nat) (e : trial) (W W' : matrix) (Omega P : matrix),
  1 <= INR m ->
  1 <= INR n0 ->
  0 < kappa ->
  0 < sigma ->
  0 < lambda1 ->
  definite_with_inverse m Omega P ->
  eigenvalues_at_most m Omega lambda1 ->
  valid_trial m d (fun _ => n0) kappa sigma sigma e ->
  fits m d (fun _ => n0) (trace_form m d P) e W W' ->
  loss_change m d e W W'
    <= lambda1 * kappa ^ 2 * sigma ^ 2 * INR m / (2 * INR n0).

(** * zhang2015.theorem5 *)

Definition zhang2015_theorem5 : Prop :=
  forall (m n0 : nat) (kappa sigma alpha beta : R) (d : nat) (e : trial) (W W' : matrix),
  1 <= INR m ->
  1 <= INR n0 ->
  0 < kappa ->
  0 < sigma ->
  0 <= alpha ->
  0 <= beta ->
  0 < beta ->
  valid_trial m d (fun _ => n0) kappa sigma sigma e ->
  fits m d (fun _ => n0) (trace_penalty m d alpha beta) e W W' ->
  loss_change m d e W W'
    <= 2 * kappa ^ 2 * sigma ^ 2 * INR m / (beta * INR n0).

(** * zhang2015.theorem7 *)

Definition zhang2015_theorem7 : Prop :=
  forall (m n0 : nat) (kappa sigma alpha beta : R) (d : nat) (e : trial) (W W' : matrix),
  1 <= INR m ->
  1 <= INR n0 ->
  0 < kappa ->
  0 < sigma ->
  0 <= alpha ->
  0 <= beta ->
  (alpha <= beta \/ INR m = 1) ->
  0 < alpha + beta ->
  valid_trial m d (fun _ => n0) kappa sigma sigma e ->
  fits m d (fun _ => n0) (squared_trace_penalty m d alpha beta) e W W' ->
  loss_change m d e W W'
    <= 2 * kappa ^ 2 * sigma ^ 2 * INR m / ((alpha + beta) * INR n0).

(** * zhang2015.theorem9 *)

Definition zhang2015_theorem9 : Prop :=
  forall (m n0 : nat) (kappa sigma alpha beta gamma : R) (d : nat) (e : trial) (W W' : matrix),
  1 <= INR m ->
  1 <= INR n0 ->
  0 < kappa ->
  0 < sigma ->
  0 <= alpha ->
  0 <= beta ->
  0 <= gamma ->
  0 < gamma ->
  valid_trial m d (fun _ => n0) kappa sigma sigma e ->
  fits m d (fun _ => n0) (lowrank_sparse_penalty m d alpha beta gamma) e W W' ->
  loss_change m d e W W'
    <= 2 * sqrt 2 * kappa ^ 2 * sigma ^ 2 * INR m * sqrt (INR m) / (gamma * INR n0).

(** * zhang2015.remark7 *)

Definition zhang2015_remark7 : Prop :=
  forall (m n0 : nat) (kappa sigma mu : R) (d : nat) (e : trial) (W W' : matrix),
  1 <= INR m ->
  1 <= INR n0 ->
  0 < kappa ->
  0 < sigma ->
  0 < mu ->
  INR m = 1 ->
  valid_trial m d (fun _ => n0) kappa sigma sigma e ->
  fits m d (fun _ => n0) (fun W => frobenius_squared m d W / mu) e W W' ->
  loss_change m d e W W'
    <= mu * sigma ^ 2 * kappa ^ 2 / (2 * INR n0).

(** * mtlbounds.zhang_theorem5 *)

Definition mtlbounds_zhang_theorem5 : Prop :=
  forall (m n0 : nat) (kappa sigma alpha beta : R) (d : nat) (e : trial) (W W' : matrix),
  1 <= INR m ->
  1 <= INR n0 ->
  0 < kappa ->
  0 < sigma ->
  0 <= alpha ->
  0 <= beta ->
  0 < beta ->
  valid_trial m d (fun _ => n0) kappa sigma sigma e ->
  fits m d (fun _ => n0) (trace_penalty m d alpha beta) e W W' ->
  loss_change m d e W W'
    <= kappa ^ 2 * sigma ^ 2 * INR m / (beta * INR n0).

(** * mtlbounds.zhang_theorem7 *)

Definition mtlbounds_zhang_theorem7 : Prop :=
  forall (m n0 : nat) (kappa sigma alpha beta : R) (d : nat) (e : trial) (W W' : matrix),
  1 <= INR m ->
  1 <= INR n0 ->
  0 < kappa ->
  0 < sigma ->
  0 <= alpha ->
  0 <= beta ->
  0 < beta ->
  valid_trial m d (fun _ => n0) kappa sigma sigma e ->
  fits m d (fun _ => n0) (squared_trace_penalty m d alpha beta) e W W' ->
  loss_change m d e W W'
    <= kappa ^ 2 * sigma ^ 2 * INR m / (beta * INR n0).

(** * mtlbounds.zhang_theorem9 *)

Definition mtlbounds_zhang_theorem9 : Prop :=
  forall (m n0 : nat) (kappa sigma alpha beta gamma : R) (d : nat) (e : trial) (W W' : matrix),
  1 <= INR m ->
  1 <= INR n0 ->
  0 < kappa ->
  0 < sigma ->
  0 <= alpha ->
  0 <= beta ->
  0 <= gamma ->
  0 < gamma ->
  valid_trial m d (fun _ => n0) kappa sigma sigma e ->
  fits m d (fun _ => n0) (lowrank_sparse_penalty m d alpha beta gamma) e W W' ->
  loss_change m d e W W'
    <= 2 * kappa ^ 2 * sigma ^ 2 * INR m / (gamma * INR n0).

(** * zhang2015.theorem4 *)

Definition zhang2015_theorem4 : Prop :=
  forall (m n0 : nat) (kappa sigma eta lambda1 : R) (d : nat) (S : nat -> nat -> point) (W : matrix) (i : nat) (z : point) (Omega P : matrix),
  1 <= INR m ->
  1 <= INR n0 ->
  0 < kappa ->
  0 < sigma ->
  0 <= eta ->
  0 < lambda1 ->
  definite_with_inverse m Omega P ->
  eigenvalues_at_most m Omega lambda1 ->
  every_point m (fun _ => n0) S (fun z => admissible d kappa sigma z /\ cost z 0 <= eta) ->
  minimizes (objective m d (fun _ => n0) S (trace_form m d P)) W ->
  (i < m)%nat ->
  admissible d kappa sigma z /\ cost z 0 <= eta ->
  loss d (W i) z
    <= sigma * kappa * sqrt (lambda1 * INR m * eta) + eta.

(** * zhang2015.theorem6 *)

Definition zhang2015_theorem6 : Prop :=
  forall (m n0 : nat) (kappa sigma eta alpha beta : R) (d : nat) (S : nat -> nat -> point) (W : matrix) (i : nat) (z : point),
  1 <= INR m ->
  1 <= INR n0 ->
  0 < kappa ->
  0 < sigma ->
  0 <= eta ->
  0 <= alpha ->
  0 <= beta ->
  0 < beta ->
  every_point m (fun _ => n0) S (fun z => admissible d kappa sigma z /\ cost z 0 <= eta) ->
  minimizes (objective m d (fun _ => n0) S (trace_penalty m d alpha beta)) W ->
  (i < m)%nat ->
  admissible d kappa sigma z /\ cost z 0 <= eta ->
  loss d (W i) z
    <= sigma * kappa / beta * (sqrt (alpha ^ 2 + 2 * INR m * eta * beta) - alpha) + eta.

(** * zhang2015.theorem8 *)

Definition zhang2015_theorem8 : Prop :=
  forall (m n0 : nat) (kappa sigma eta alpha beta : R) (d : nat) (S : nat -> nat -> point) (W : matrix) (i : nat) (z : point),
  1 <= INR m ->
  1 <= INR n0 ->
  0 < kappa ->
  0 < sigma ->
  0 <= eta ->
  0 <= alpha ->
  0 <= beta ->
  0 < alpha + beta ->
  every_point m (fun _ => n0) S (fun z => admissible d kappa sigma z /\ cost z 0 <= eta) ->
  minimizes (objective m d (fun _ => n0) S (squared_trace_penalty m d alpha beta)) W ->
  (i < m)%nat ->
  admissible d kappa sigma z /\ cost z 0 <= eta ->
  loss d (W i) z
    <= sigma * kappa * sqrt (2 * INR m * eta / (alpha + beta)) + eta.

(** * zhang2015.theorem10 *)

Definition zhang2015_theorem10 : Prop :=
  forall (m n0 : nat) (kappa sigma eta alpha beta gamma : R) (d : nat) (S : nat -> nat -> point) (W : matrix) (i : nat) (z : point),
  let theta := Rmin alpha beta in
  1 <= INR m ->
  1 <= INR n0 ->
  0 < kappa ->
  0 < sigma ->
  0 <= eta ->
  0 <= alpha ->
  0 <= beta ->
  0 <= gamma ->
  0 < gamma ->
  every_point m (fun _ => n0) S (fun z => admissible d kappa sigma z /\ cost z 0 <= eta) ->
  minimizes (objective m d (fun _ => n0) S (lowrank_sparse_penalty m d alpha beta gamma)) W ->
  (i < m)%nat ->
  admissible d kappa sigma z /\ cost z 0 <= eta ->
  loss d (W i) z
    <= 2 * sigma * kappa / gamma * (sqrt (theta ^ 2 + INR m * eta * gamma) - theta) + eta.

(** * mtlbounds.radius *)

Definition mtlbounds_radius : Prop :=
  forall (m n0 : nat) (rho theta K_ii : R) (d : nat) (S : nat -> nat -> point) (W : matrix) (i : nat) (K P : matrix) (h : matrix -> R),
  1 <= INR m ->
  1 <= INR n0 ->
  0 <= rho ->
  0 <= theta ->
  0 < K_ii ->
  0 < rho ->
  definite_with_inverse m K P ->
  convex h ->
  h (fun _ _ => 0) = 0 ->
  (forall V, theta * l2_norm d (V i) <= h V) ->
  K i i = K_ii ->
  every_point m (fun _ => n0) S (slope_at_most rho) ->
  minimizes (objective m d (fun _ => n0) S (general_penalty m d P h)) W ->
  (i < m)%nat ->
  l2_norm d (W i)
    <= 2 * INR m * rho / (theta + sqrt (theta ^ 2 + 4 * INR m * rho / K_ii)).

(** * mtlbounds.radius_squared_trace *)

Definition mtlbounds_radius_squared_trace : Prop :=
  forall (m n0 : nat) (rho alpha beta : R) (d : nat) (S : nat -> nat -> point) (W : matrix) (i : nat),
  1 <= INR m ->
  1 <= INR n0 ->
  0 <= rho ->
  0 <= alpha ->
  0 <= beta ->
  0 < alpha + beta ->
  every_point m (fun _ => n0) S (slope_at_most rho) ->
  minimizes (objective m d (fun _ => n0) S (squared_trace_penalty m d alpha beta)) W ->
  (i < m)%nat ->
  l2_norm d (W i)
    <= sqrt (INR m * rho / (alpha + beta)).

(** * mtlbounds.theorem_b *)

Definition mtlbounds_theorem_b : Prop :=
  forall (m : nat) (kappa sigma sigma_eval M delta Q S0 S1 S2 : R) (X : Type) (rest : X) (D : nat -> law X) (l : learner X) (d : nat) (K P : matrix) (h : matrix -> R) (n : nat -> nat),
  let b := sigma * sigma_eval * kappa ^ 2 in
  let V := 16 * b ^ 2 * Q * S2 + 8 * b * M * sqrt Q * S1 + M ^ 2 * S0 in
  1 <= INR m ->
  0 < kappa ->
  0 < sigma ->
  0 <= sigma_eval ->
  0 <= M ->
  0 < delta /\ delta < 1 ->
  0 < Q ->
  0 < S0 ->
  0 < S1 ->
  0 < S2 ->
  (forall i, is_law (D i)) ->
  losses_within l M ->
  definite_with_inverse m K P ->
  convex h ->
  is_linear_model m d n kappa sigma sigma_eval (general_penalty m d P h) l ->
  (forall i, (i < m)%nat -> 1 <= INR (n i)) ->
  coupling_at_most m K Q ->
  S0 = Sum m (fun i => 1 / INR (n i)) ->
  S1 = Sum m (fun i => sqrt (K i i) / INR (n i)) ->
  S2 = Sum m (fun i => K i i / INR (n i)) ->
  1 - delta <= chance_le (over_tasks rest D m n) (risk D m l)
    (fun S => let R_emp := empirical_risk_by_task m n l S in
      R_emp + 2 * b * S2 + sqrt (V * ln (1 / delta) / 2)).

(** * mtlbounds.theorem_b_isotropic *)

Definition mtlbounds_theorem_b_isotropic : Prop :=
  forall (m n0 : nat) (kappa sigma sigma_eval M delta tau : R) (X : Type) (rest : X) (D : nat -> law X) (l : learner X) (d : nat) (K P : matrix) (h : matrix -> R) (c : R),
  1 <= INR m ->
  1 <= INR n0 ->
  0 < kappa ->
  0 < sigma ->
  0 <= sigma_eval ->
  0 <= M ->
  0 < delta /\ delta < 1 ->
  0 <= tau ->
  (forall i, is_law (D i)) ->
  losses_within l M ->
  definite_with_inverse m K P ->
  convex h ->
  is_linear_model m d (fun _ => n0) kappa sigma sigma_eval (general_penalty m d P h) l ->
  0 < c ->
  (forall i j, K i j = identity i j * c) ->
  sigma * sigma_eval * kappa ^ 2 * (INR m * c) / INR n0 <= tau ->
  1 - delta <= chance_le (over_tasks rest D m (fun _ => n0)) (risk D m l)
    (fun S => let R_emp := empirical_risk_by_task m (fun _ => n0) l S in
      R_emp + 2 * tau + (4 * INR n0 * tau + sqrt (INR m) * M) * sqrt (ln (1 / delta) / (2 * INR n0))).

(** * zhang2015.theorem7 *)

Definition zhang2015_theorem7_fails_throughout : Prop :=
  forall (m : nat) (kappa sigma alpha beta : R),
  1 <= INR m ->
  0 < kappa ->
  0 < sigma ->
  0 <= alpha ->
  0 <= beta ->
  beta < alpha /\ 2 <= INR m ->
  exists n0 : nat, 1 <= INR n0 /\
  exists (d : nat) (e : trial),
  ~ (~ exceeds m d (fun _ => n0) kappa sigma (squared_trace_penalty m d alpha beta)
    e (2 * kappa ^ 2 * sigma ^ 2 * INR m / ((alpha + beta) * INR n0))).

Definition zhang2015_theorem7_fails_on_thm7_axes : Prop :=
  let m := 2%nat in let n0 := 20%nat in let kappa := 1 in let sigma := 1 in let alpha := 7 in let beta := 1 in
  ((1 <= INR m) /\ (1 <= INR n0) /\ (0 < kappa) /\ (0 < sigma) /\ (0 <= alpha) /\ (0 <= beta)) /\
  exists (d : nat) (e : trial),
  (d = 2%nat) /\
  (e = hinge_trial
    (listed [] [[(19%nat, (listed 0 [1; 0], 1)); (1%nat, (listed 0 [1; 0], -1))];
      [(19%nat, (listed 0 [0; 1], 1)); (1%nat, (listed 0 [0; 1], -1))]])
    (listed 0%nat [0%nat; 19%nat])
    (listed origin [(listed 0 [1; 0], 1); (listed 0 [0; 1], -1)])) /\
  ~ (~ exceeds m d (fun _ => n0) kappa sigma (squared_trace_penalty m d alpha beta)
    e (2 * kappa ^ 2 * sigma ^ 2 * INR m / ((alpha + beta) * INR n0))).

Definition zhang2015_theorem7_fails_on_thm7_intercept : Prop :=
  let m := 2%nat in let n0 := 20%nat in let kappa := sqrt 2 in let sigma := 1 in let alpha := 7 in let beta := 1 in
  ((1 <= INR m) /\ (1 <= INR n0) /\ (0 < kappa) /\ (0 < sigma) /\ (0 <= alpha) /\ (0 <= beta)) /\
  exists (d : nat) (e : trial),
  (d = 2%nat) /\
  (e = hinge_trial
    (listed [] [[(19%nat, (listed 0 [1; 1], 1)); (1%nat, (listed 0 [1; 1], -1))];
      [(19%nat, (listed 0 [1; -1], 1)); (1%nat, (listed 0 [1; -1], -1))]])
    (listed 0%nat [0%nat; 19%nat])
    (listed origin [(listed 0 [1; 1], 1); (listed 0 [1; -1], -1)])) /\
  ~ (~ exceeds m d (fun _ => n0) kappa sigma (squared_trace_penalty m d alpha beta)
    e (2 * kappa ^ 2 * sigma ^ 2 * INR m / ((alpha + beta) * INR n0))).

Definition zhang2015_theorem7_fails_on_thm7_m5_near : Prop :=
  let m := 5%nat in let n0 := 40%nat in let kappa := 1 in let sigma := 1 in let alpha := 21/5 in let beta := 4 in
  ((1 <= INR m) /\ (1 <= INR n0) /\ (0 < kappa) /\ (0 < sigma) /\ (0 <= alpha) /\ (0 <= beta)) /\
  exists (d : nat) (e : trial),
  (d = 5%nat) /\
  (e = hinge_trial
    (listed [] [[(39%nat, (listed 0 [1; 0; 0; 0; 0], 1)); (1%nat, (listed 0 [0; 1/2; 1/2; 1/2; 1/2], 1))];
      [(39%nat, (listed 0 [0; 1; 0; 0; 0], 1)); (1%nat, (listed 0 [1/2; 0; 1/2; 1/2; 1/2], 1))];
      [(39%nat, (listed 0 [0; 0; 1; 0; 0], 1)); (1%nat, (listed 0 [1/2; 1/2; 0; 1/2; 1/2], 1))];
      [(39%nat, (listed 0 [0; 0; 0; 1; 0], 1)); (1%nat, (listed 0 [1/2; 1/2; 1/2; 0; 1/2], 1))];
      [(39%nat, (listed 0 [0; 0; 0; 0; 1], 1)); (1%nat, (listed 0 [1/2; 1/2; 1/2; 1/2; 0], 1))]])
    (listed 0%nat [39%nat; 39%nat; 39%nat; 39%nat; 39%nat])
    (listed origin [(listed 0 [0; 1/2; 1/2; 1/2; 1/2], 1); (listed 0 [1/2; 0; 1/2; 1/2; 1/2], 1); (listed 0 [1/2; 1/2; 0; 1/2; 1/2], 1); (listed 0 [1/2; 1/2; 1/2; 0; 1/2], 1); (listed 0 [1/2; 1/2; 1/2; 1/2; 0], 1)])) /\
  ~ (~ exceeds m d (fun _ => n0) kappa sigma (squared_trace_penalty m d alpha beta)
    e (2 * kappa ^ 2 * sigma ^ 2 * INR m / ((alpha + beta) * INR n0))).

(** * zhang2015.remark10 *)

Definition zhang2015_remark10_fails_on_remark10_unique_n20 : Prop :=
  let m := 2%nat in let n0 := 20%nat in let kappa := 1 in let sigma := 1 in let alpha := 2 in let beta := 0 in
  ((1 <= INR m) /\ (1 <= INR n0) /\ (0 < kappa) /\ (0 < sigma) /\ (0 <= alpha) /\ (0 <= beta)) /\
  exists (d : nat) (e : trial),
  (d = 2%nat) /\
  (e = hinge_trial
    (listed [] [[(19%nat, (listed 0 [1; 0], 1)); (1%nat, (listed 0 [1; 0], -1))];
      [(18%nat, (listed 0 [0; 1], 1)); (1%nat, (listed 0 [0; 0], 1)); (1%nat, (listed 0 [0; 1], -1))]])
    (listed 0%nat [0%nat; 19%nat])
    (listed origin [(listed 0 [1; 0], 1); (listed 0 [0; 1], -1)])) /\
  (exceeds m d (fun _ => n0) kappa sigma (squared_trace_penalty m d alpha beta)
    e (1/10)) /\
  ~ (beta = 0 -> exists tau start, Un_cv (fun n => sqrt (INR n) * tau n) 0 /\
    forall n other, (start <= n)%nat -> ~ exceeds m d (fun _ => n) kappa sigma (squared_trace_penalty m d alpha beta)
    other (tau n)).

Definition zhang2015_remark10_fails_on_remark10_unique_n200 : Prop :=
  let m := 2%nat in let n0 := 200%nat in let kappa := 1 in let sigma := 1 in let alpha := 2 in let beta := 0 in
  ((1 <= INR m) /\ (1 <= INR n0) /\ (0 < kappa) /\ (0 < sigma) /\ (0 <= alpha) /\ (0 <= beta)) /\
  exists (d : nat) (e : trial),
  (d = 2%nat) /\
  (e = hinge_trial
    (listed [] [[(199%nat, (listed 0 [1; 0], 1)); (1%nat, (listed 0 [1; 0], -1))];
      [(198%nat, (listed 0 [0; 1], 1)); (1%nat, (listed 0 [0; 0], 1)); (1%nat, (listed 0 [0; 1], -1))]])
    (listed 0%nat [0%nat; 199%nat])
    (listed origin [(listed 0 [1; 0], 1); (listed 0 [0; 1], -1)])) /\
  (exceeds m d (fun _ => n0) kappa sigma (squared_trace_penalty m d alpha beta)
    e (1/100)) /\
  ~ (beta = 0 -> exists tau start, Un_cv (fun n => sqrt (INR n) * tau n) 0 /\
    forall n other, (start <= n)%nat -> ~ exceeds m d (fun _ => n) kappa sigma (squared_trace_penalty m d alpha beta)
    other (tau n)).
