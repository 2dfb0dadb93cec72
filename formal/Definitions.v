(** The definitions that a reviewer must trust.

    The generated statements use nothing but this file and Coq's real numbers. Vectors are
    functions on 0, 1, 2, ..., of which only the first n entries count. *)
From Coq Require Export Reals.
From Coq Require Import List.
From Coquelicot Require Rbar Lub.
Open Scope R_scope.

(** * Sums, powers and suprema *)

(** f 0 + ... + f (n - 1), and the largest of 0, f 0, ..., f (n - 1). *)
Fixpoint Sum (n : nat) (f : nat -> R) : R :=
  match n with O => 0 | S k => Sum k f + f k end.
Fixpoint Max (n : nat) (f : nat -> R) : R :=
  match n with O => 0 | S k => Rmax (Max k f) (f k) end.

(** The inner product of R^d. *)
Definition dot (d : nat) (a b : nat -> R) : R := Sum d (fun j => a j * b j).

(** x^p for x >= 0, with 0^p = 0. Coq's own [Rpower] has 0^p = 1. *)
Definition power (x p : R) : R := if Rle_dec x 0 then 0 else Rpower x p.

Definition floor (x : R) : R := IZR (Int_part x).

(** The supremum. It is 0 for a set that is empty or unbounded. For Li's classes neither occurs:
    Lemma 2 and the repair of Lemma 3 give the value of each supremum. *)
Definition sup (A : R -> Prop) : R := Rbar.real (Lub.Lub_Rbar A).

(** * Exponents, which may be infinite *)

Inductive exponent := Fin (p : R) | Inf.

Definition ext_le (a b : exponent) : Prop :=
  match a, b with _, Inf => True | Inf, Fin _ => False | Fin p, Fin q => p <= q end.

(** The conjugate exponent, which the catalogue writes dual(s) or s_star. *)
Definition dual (a : exponent) : exponent :=
  match a with Inf => Fin 1 | Fin p => if Req_EM_T p 1 then Inf else Fin (p / (p - 1)) end.

(** 1/a, min(a, y), max(a, b), and c a for c > 0. *)
Definition ext_inv (a : exponent) : R := match a with Fin p => / p | Inf => 0 end.
Definition ext_min (a : exponent) (y : R) : R := match a with Fin p => Rmin p y | Inf => y end.
Definition ext_max (a b : exponent) : exponent :=
  match a, b with Fin p, Fin q => Fin (Rmax p q) | _, _ => Inf end.
Definition ext_scale (c : R) (a : exponent) : exponent :=
  match a with Fin p => Fin (c * p) | Inf => Inf end.

(** An exponent as a factor. A statement that uses it also assumes that a <> Inf. *)
Definition finite (a : exponent) : R := match a with Fin p => p | Inf => 0 end.

(** The l_a norm of n numbers that are not negative, and that part of its unit ball. *)
Definition norm (a : exponent) (n : nat) (f : nat -> R) : R :=
  match a with Fin p => power (Sum n (fun i => power (f i) p)) (/ p) | Inf => Max n f end.
Definition ball (a : exponent) (n : nat) (f : nat -> R) : Prop :=
  (forall i, 0 <= f i) /\ norm a n f <= 1.

(** * Means over independent draws *)

(** The vector v with a in place n. *)
Definition upd {A} (v : nat -> A) (n : nat) (a : A) : nat -> A :=
  fun i => if Nat.eqb i n then a else v i.

(** The mean of F over n independent draws, if E is the mean over one. The entries from n on,
    which are not drawn, are a0. *)
Fixpoint iid {A} (a0 : A) (E : (A -> R) -> R) (n : nat) (F : (nat -> A) -> R) : R :=
  match n with
  | O => F (fun _ => a0)
  | S k => iid a0 E k (fun v => E (fun a => F (upd v k a)))
  end.

(** The means over one uniform sign, over N of them, and over T rows of N. *)
Definition sign (b : bool) : R := if b then 1 else -1.
Definition coin (f : bool -> R) : R := (f true + f false) / 2.
Definition coins (N : nat) := iid true coin N.
Definition signs (T N : nat) := iid (fun _ => true) (coins N) T.

(** * Li (2014), chapter 4 *)

(** [f t i] is the prediction for point i of task t. A class is a set of such arrays. *)
Definition predictions := nat -> nat -> R.

(** The empirical Rademacher complexity of T tasks with N points each. *)
Definition correlation (T N : nat) (e : nat -> nat -> bool) (f : predictions) : R :=
  2 / (INR T * INR N) * Sum T (fun t => Sum N (fun i => sign (e t i) * f t i)).
Definition erc (T N : nat) (F : predictions -> Prop) : R :=
  signs T N (fun e => sup (fun v => exists f, F f /\ v = correlation T N e f)).

(** [x t i] is the feature vector of point i of task t, in R^d for any d. With several kernels,
    [x m t i] is that of kernel m. The kernel is the inner product of the features. *)
Definition features := nat -> nat -> nat -> R.
Definition gram (d : nat) (x : nat -> nat -> R) (i k : nat) : R := dot d (x i) (x k).
Definition unit_diagonal (T N d : nat) (x : features) : Prop :=
  forall t i, (t < T)%nat -> (i < N)%nat -> gram d (x t) i i <= 1.

(** e' K e, for the Gram matrix K of one task's features x. *)
Definition form (N d : nat) (x : nat -> nat -> R) (e : nat -> bool) : R :=
  Sum N (fun i => Sum N (fun k => sign (e i) * gram d x i k * sign (e k))).

(** One kernel: f_t = <w_t, x>. In F_s, |w_t|^2 <= l_t^2 Rad for some l in the unit l_s ball.
    In F_equal, |w_t|^2 <= Rad. *)
Definition linear (d : nat) (x : features) (w : nat -> nat -> R) (f : predictions) : Prop :=
  forall t i, f t i = dot d (w t) (x t i).
Definition F_s (s : exponent) (Rad : R) (T d : nat) (x : features) (f : predictions) : Prop :=
  exists l w, ball s T l /\ linear d x w f /\
    forall t, (t < T)%nat -> dot d (w t) (w t) <= l t * l t * Rad.
Definition F_equal (Rad : R) (T d : nat) (x : features) (f : predictions) : Prop :=
  exists w, linear d x w f /\ forall t, (t < T)%nat -> dot d (w t) (w t) <= Rad.

(** M kernels: the features are (sqrt theta_m x_m)_m, for one theta in the unit l_r ball that all
    tasks share, and w_t has a block [w t m] for each kernel. *)
Definition combined (M d : nat) (x : nat -> features) (theta : nat -> R)
    (w : nat -> nat -> nat -> R) (f : predictions) : Prop :=
  forall t i, f t i = Sum M (fun m => sqrt (theta m) * dot d (w t m) (x m t i)).
Definition squared_length (M d : nat) (w : nat -> nat -> R) : R :=
  Sum M (fun m => dot d (w m) (w m)).
Definition F_sr (s r : exponent) (Rad : R) (T M d : nat) (x : nat -> features) f : Prop :=
  exists l theta w, ball s T l /\ ball r M theta /\ combined M d x theta w f /\
    forall t, (t < T)%nat -> squared_length M d (w t) <= l t * l t * Rad.
Definition F_equal_r (r : exponent) (Rad : R) (T M d : nat) (x : nat -> features) f : Prop :=
  exists theta w, ball r M theta /\ combined M d x theta w f /\
    forall t, (t < T)%nat -> squared_length M d (w t) <= Rad.

(** * Zhang (2015) *)

(** ** Matrices and penalties *)

(** A matrix [W] holds the weights [W i], in R^d, of each task i < m. *)
Definition matrix := nat -> nat -> R.
Definition l2_norm d (v : nat -> R) := sqrt (dot d v v).
Definition inner m d (V W : matrix) := Sum m (fun i => dot d (V i) (W i)).
Definition frobenius_squared m d W := inner m d W W.
Definition entrywise_norm m d (W : matrix) := Sum m (fun i => Sum d (fun k => Rabs (W i k))).

(** The trace norm is the dual of the operator norm, and a contraction has an operator norm of
    at most 1. *)
Definition combination m (a : nat -> R) (U : matrix) k := Sum m (fun i => a i * U i k).
Definition contraction m d U :=
  forall a, dot d (combination m a U) (combination m a U) <= dot m a a.
Definition trace_norm m d W := sup (fun x => exists U, contraction m d U /\ x = inner m d U W).

(** Square matrices of order m. [trace_form m d P W] is tr(W P W^T). *)
Definition identity : matrix := fun i j => if Nat.eqb i j then 1 else 0.
Definition quadratic m (K : matrix) a := Sum m (fun i => Sum m (fun j => K i j * a i * a j)).
Definition trace_form m d P (W : matrix) := Sum d (fun k => quadratic m P (fun i => W i k)).

(** [K] is symmetric and positive semidefinite, with the inverse [P]; so it is positive definite. *)
Definition definite_with_inverse m (K P : matrix) :=
  (forall i j, K i j = K j i) /\ (forall a, 0 <= quadratic m K a) /\
  forall i j, (i < m)%nat -> (j < m)%nat -> Sum m (fun k => K i k * P k j) = identity i j.
Definition eigenvalues_at_most m K lambda := forall a, quadratic m K a <= lambda * dot m a a.

(** Some diagonal matrix D, with D - K positive semidefinite, has a trace of at most Q. *)
Definition coupling_at_most m K Q := exists D,
  Sum m D <= Q /\ forall a, quadratic m K a <= Sum m (fun i => D i * (a i * a i)).

Definition mix t (V W : matrix) : matrix := fun i k => t * V i k + (1 - t) * W i k.
Definition difference (V W : matrix) : matrix := fun i k => V i k - W i k.
Definition convex (h : matrix -> R) :=
  forall t V W, 0 <= t <= 1 -> h (mix t V W) <= t * h V + (1 - t) * h W.

(** The regularizers of Zhang's (10), (11) and (12); that of (8) is [trace_form]. In (12) the
    weights are split into L and S = W - L in the cheapest way: inf x = - sup (- x). *)
Definition trace_penalty m d alpha beta W :=
  alpha * trace_norm m d W + beta / 2 * frobenius_squared m d W.
Definition squared_trace_penalty m d alpha beta W :=
  alpha / 2 * trace_norm m d W ^ 2 + beta / 2 * frobenius_squared m d W.
Definition parts_penalty m d alpha beta gamma L S :=
  alpha * trace_norm m d L + beta * entrywise_norm m d S
  + gamma / 2 * (frobenius_squared m d L + frobenius_squared m d S).
Definition lowrank_sparse_penalty m d alpha beta gamma W :=
  - sup (fun x => exists L, x = - parts_penalty m d alpha beta gamma L (difference W L)).

(** The regularizer of Theorem A. *)
Definition general_penalty m d P (h : matrix -> R) W := / 2 * trace_form m d P W + h W.

(** ** Regularized linear models *)

(** A point (x, y) is given by x and by the function c(., y) of the prediction. *)
Record point := { input : nat -> R; cost : R -> R }.
Definition loss d (w : nat -> R) z := cost z (dot d w (input z)).

Definition convex_cost z :=
  forall t p q, 0 <= t <= 1 -> cost z (t * p + (1 - t) * q) <= t * cost z p + (1 - t) * cost z q.
Definition lipschitz_point d kappa sigma z :=
  l2_norm d (input z) <= kappa /\ forall p q, Rabs (cost z p - cost z q) <= sigma * Rabs (p - q).
Definition admissible d kappa sigma z :=
  lipschitz_point d kappa sigma z /\ convex_cost z /\ forall p, 0 <= cost z p.

(** At every prediction p, some subgradient s of the cost has - p s <= rho. *)
Definition slope_at_most rho z := forall p, exists s,
  - p * s <= rho /\ forall q, cost z p + s * (q - p) <= cost z q.

(** Task i has the points [S i j] for j < [n i]. The objective is Zhang's (7). *)
Definition every_point m (n : nat -> nat) (S : nat -> nat -> point) (P : point -> Prop) :=
  forall i j, (i < m)%nat -> (j < n i)%nat -> P (S i j).
Definition objective m d n (S : nat -> nat -> point) (g : matrix -> R) (W : matrix) :=
  Sum m (fun i => / INR (n i) * Sum (n i) (fun j => loss d (W i) (S i j))) + g W.
Definition minimizes (F : matrix -> R) W := forall V, F W <= F V.

(** Definition 1 compares two fits: task i loses its point number [removed i], and is tested at
    [test i]. The divisors of the losses are kept. *)
Record trial := { sample : nat -> nat -> point; removed : nat -> nat; test : nat -> point }.
Definition valid_trial m d n kappa sigma sigma_eval e :=
  every_point m n (sample e) (admissible d kappa sigma) /\
  forall i, (i < m)%nat -> (removed e i < n i)%nat /\ lipschitz_point d kappa sigma_eval (test e i).
Definition reduced_objective m d n e g (W : matrix) :=
  objective m d n (sample e) g W
  - Sum m (fun i => / INR (n i) * loss d (W i) (sample e i (removed e i))).
Definition fits m d n g e W W' :=
  minimizes (objective m d n (sample e) g) W /\ minimizes (reduced_objective m d n e g) W'.
Definition loss_change m d e (W W' : matrix) :=
  Rabs (Sum m (fun i => loss d (W i) (test e i) - loss d (W' i) (test e i))).

(** The trial shows that the coefficient is above [tau], however ties between fits are broken. *)
Definition exceeds m d n kappa sigma g e tau :=
  valid_trial m d n kappa sigma sigma e /\
  (forall i, (i < m)%nat -> admissible d kappa sigma (test e i)) /\
  (exists W W', fits m d n g e W W') /\
  forall W W', fits m d n g e W W' -> tau < loss_change m d e W W'.

(** The stored counterexamples use the hinge loss. A task is a list of rows (count, (x, y)). *)
Definition labelled : Type := (nat -> R) * R.
Definition hinge (z : labelled) := {| input := fst z; cost := fun p => Rmax 0 (1 - snd z * p) |}.
Definition origin : labelled := (fun _ => 0, 0).
Fixpoint expand (rows : list (nat * labelled)) j :=
  match rows with
  | nil => origin
  | (count, z) :: rest => if Nat.ltb j count then z else expand rest (j - count)%nat
  end.
Definition hinge_trial tasks positions tests :=
  {| sample := fun i j => hinge (expand (tasks i) j);
     removed := positions;
     test := fun i => hinge (tests i) |}.
Definition listed {A} (beyond : A) entries i := nth i entries beyond.

(** ** Probability, for laws with finitely many atoms *)

(** A law lists its atoms, each after its probability. *)
Definition law A := list (R * A).
Fixpoint mean_under {A} (D : law A) (f : A -> R) :=
  match D with nil => 0 | (p, a) :: rest => p * f a + mean_under rest f end.
Definition is_law {A} (D : law A) :=
  Forall (fun atom => 0 <= fst atom) D /\ mean_under D (fun _ => 1) = 1.

(** The mean of [F x] over independent [x i], i < n, of which [E i] takes the mean. The entries
    from n on are fixed at [rest]. *)
Fixpoint independent {A} (rest : A) (E : nat -> (A -> R) -> R) n (F : (nat -> A) -> R) :=
  match n with
  | O => F (fun _ => rest)
  | S k => independent rest E k (fun x => E k (fun a => F (upd x k a)))
  end.
Definition joint {A} (rest : A) (D : nat -> law A) := independent rest (fun i => mean_under (D i)).

(** The probability that X <= Y. *)
Definition chance_le {A} (E : (A -> R) -> R) (X Y : A -> R) :=
  E (fun a => if Rle_dec (X a) (Y a) then 1 else 0).

(** Changing any q of the n arguments of f changes it by at most a. *)
Definition bounded_differences {A} n q (f : (nat -> A) -> R) a := forall J x y,
  NoDup J -> length J = q -> (forall j, In j J -> (j < n)%nat) ->
  (forall j, ~ In j J -> x j = y j) -> Rabs (f x - f y) <= a.

(** ** Any stable learner *)

(** [S j i] is point j < n of task i < m, drawn from [D i]. A learner is given by its losses:
    [l S i z] is the loss at the point z of task i after training on S. *)
Definition learner Z := (nat -> nat -> Z) -> nat -> Z -> R.
Definition over_samples {Z} (rest : Z) D m n :=
  independent (fun _ => rest) (fun _ => joint rest D m) n.
Definition risk {Z} (D : nat -> law Z) m (l : learner Z) S :=
  Sum m (fun i => mean_under (D i) (l S i)).
Definition empirical_risk {Z} m n (l : learner Z) S :=
  Sum m (fun i => / INR n * Sum n (fun j => l S i (S j i))).
Definition losses_within {Z} (l : learner Z) M := forall S i z, 0 <= l S i z <= M.

(** Definition 1, where [l'] is the learner on n - 1 points of each task. *)
Definition without {Z} (I : nat -> nat) (S : nat -> nat -> Z) j i :=
  if Nat.ltb j (I i) then S j i else S (j + 1)%nat i.
Definition uniformly_stable {Z} m n (l l' : learner Z) tau := forall S I z,
  (forall i, (I i < n)%nat) ->
  Rabs (Sum m (fun i => l S i (z i) - l' (without I S) i (z i))) <= tau.

(** Each task has a coefficient of its own, and their sum is [tau]. *)
Definition stable_by_task {Z} m n (l l' : learner Z) tau := exists taus,
  Sum m taus = tau /\ forall S I i z, (forall i, (I i < n)%nat) -> (i < m)%nat ->
  Rabs (l S i z - l' (without I S) i z) <= taus i.

(** Theorem B allows unequal tasks, and so orders a sample as the models do: [S i j] is point
    j < [n i] of task i. *)
Definition over_tasks {Z} (rest : Z) D m (n : nat -> nat) :=
  independent (fun _ => rest) (fun i => joint rest (fun _ => D i) (n i)) m.
Definition empirical_risk_by_task {Z} m n (l : learner Z) S :=
  Sum m (fun i => / INR (n i) * Sum (n i) (fun j => l S i (S i j))).

(** [l] returns a fit of the linear model. An example z is the point [trained z] in the objective,
    and the point [evaluated z], which may have another cost, in the risk. *)
Definition is_linear_model {Z} m d n kappa sigma sigma_eval g (l : learner Z) :=
  exists (trained evaluated : Z -> point) (fit : (nat -> nat -> Z) -> matrix),
  (forall z, admissible d kappa sigma (trained z)) /\
  (forall z, lipschitz_point d kappa sigma_eval (evaluated z)) /\
  (forall S, minimizes (objective m d n (fun i j => trained (S i j)) g) (fit S)) /\
  forall S i z, (i < m)%nat -> l S i z = loss d (fit S i) (evaluated z).
