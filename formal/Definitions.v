(** The definitions that a reviewer must trust.

    The generated statements use nothing but this file and Coq's real numbers. Vectors are
    functions on 0, 1, 2, ..., of which only the first n entries count. *)
From Coq Require Export Reals.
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
