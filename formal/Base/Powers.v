(** The exponential, the logarithm and real powers. *)
From MTL Require Export Base.Sums.

(** * The exponential and the logarithm *)

Lemma exp_le x y : x <= y -> exp x <= exp y.
Proof. intros [Hlt | ->]; [left; now apply exp_increasing | lra]. Qed.

Lemma ln_le x y : 0 < x <= y -> ln x <= ln y.
Proof. intros [Hx [Hlt | ->]]; [left; now apply ln_increasing | lra]. Qed.

Lemma ln_nonneg x : 1 <= x -> 0 <= ln x.
Proof. intros. rewrite <- ln_1. apply ln_le. lra. Qed.

Lemma ln_lower y : 0 < y -> 1 - / y <= ln y.
Proof. intros. pose proof (exp_ineq1_le (- ln y)) as K. rewrite exp_Ropp, exp_ln in K; lra. Qed.

Lemma exp_tangent m x : exp m * (1 + (x - m)) <= exp x.
Proof.
  replace (exp x) with (exp m * exp (x - m)) by (rewrite <- exp_plus; f_equal; ring).
  apply Rmult_le_compat_l; [left; apply exp_pos | apply exp_ineq1_le].
Qed.

Lemma exp_convex t x y : 0 <= t <= 1 -> exp (t * x + (1 - t) * y) <= t * exp x + (1 - t) * exp y.
Proof.
  intros Ht. set (m := t * x + (1 - t) * y).
  apply Rle_trans with (t * (exp m * (1 + (x - m))) + (1 - t) * (exp m * (1 + (y - m)))).
  - right. unfold m. ring.
  - apply Rplus_le_compat; apply Rmult_le_compat_l; try apply exp_tangent; lra.
Qed.

(** * Real powers *)

Lemma power_Rpower x p : 0 < x -> power x p = Rpower x p.
Proof. unfold power. destruct Rle_dec; lra. Qed.

Lemma power_of_0 x p : x <= 0 -> power x p = 0.
Proof. unfold power. destruct Rle_dec; lra. Qed.

Lemma power_gt_0 x p : 0 < x -> 0 < power x p.
Proof. intros. rewrite power_Rpower by assumption. apply exp_pos. Qed.

Lemma power_pos x p : 0 <= power x p.
Proof. destruct (Rle_lt_dec x 0); [rewrite power_of_0; lra | left; now apply power_gt_0]. Qed.
#[export] Hint Resolve power_pos : core.

Lemma power_le x y p : 0 <= p -> x <= y -> power x p <= power y p.
Proof.
  intros. destruct (Rle_lt_dec x 0).
  - now rewrite (power_of_0 x).
  - rewrite !power_Rpower by lra. apply Rle_Rpower_l; lra.
Qed.

Lemma power_le_exponent x p q : 1 <= x -> p <= q -> power x p <= power x q.
Proof. intros. rewrite !power_Rpower by lra. now apply Rle_Rpower. Qed.

Lemma power_0 x : 0 < x -> power x 0 = 1.
Proof. intros. now rewrite power_Rpower, Rpower_O. Qed.

Lemma power_1 x : 0 <= x -> power x 1 = x.
Proof. intros [H | H]; [rewrite power_Rpower, Rpower_1 | rewrite power_of_0]; lra. Qed.

Lemma power_of_1 p : power 1 p = 1.
Proof. rewrite power_Rpower by lra. unfold Rpower. now rewrite ln_1, Rmult_0_r, exp_0. Qed.

Lemma power_ge_1 x p : 1 <= x -> 0 <= p -> 1 <= power x p.
Proof. intros. rewrite <- (power_of_1 p) at 1. now apply power_le. Qed.

Lemma power_power x p q : power (power x p) q = power x (p * q).
Proof.
  destruct (Rle_lt_dec x 0).
  - rewrite !(power_of_0 x), power_of_0; lra.
  - rewrite power_Rpower by now apply power_gt_0.
    rewrite !power_Rpower by assumption. apply Rpower_mult.
Qed.

Lemma power_add x p q : power x (p + q) = power x p * power x q.
Proof. unfold power. destruct Rle_dec; [ring | apply Rpower_plus]. Qed.

Lemma power_mul x y p : 0 <= x -> 0 <= y -> power (x * y) p = power x p * power y p.
Proof.
  intros [Hx | <-] [Hy | <-]; rewrite ?Rmult_0_l, ?Rmult_0_r, ?(power_of_0 0) by lra; try ring.
  rewrite !power_Rpower by nra. symmetry. now apply Rpower_mult_distr.
Qed.

Lemma power_cancel x p q : 0 <= x -> p * q = 1 -> power (power x p) q = x.
Proof. intros Hx Hpq. now rewrite power_power, Hpq, power_1. Qed.

Lemma power_2 x : 0 <= x -> power x 2 = x * x.
Proof. intros. replace 2 with (1 + 1) by ring. now rewrite power_add, power_1. Qed.

Lemma sqrt_power x : sqrt x = power x (/ 2).
Proof.
  destruct (Rle_lt_dec x 0).
  - now rewrite power_of_0, sqrt_neg_0.
  - now rewrite power_Rpower, Rpower_sqrt.
Qed.

Lemma power_whole x n : 0 <= x -> power x (INR (S n)) = x ^ S n.
Proof.
  intros [H | <-]; [now rewrite power_Rpower, Rpower_pow | rewrite power_of_0; simpl; lra].
Qed.

Lemma power_inv_ln x : 0 < x -> 0 < ln x -> power x (/ ln x) = exp 1.
Proof. intros. rewrite power_Rpower by assumption. unfold Rpower. f_equal. field. lra. Qed.

(** The weighted inequality of the arithmetic and the geometric mean. *)
Lemma am_gm a b t :
  0 <= a -> 0 <= b -> 0 <= t <= 1 -> power a t * power b (1 - t) <= t * a + (1 - t) * b.
Proof.
  intros [Ha | <-] [Hb | <-] Ht; rewrite ?(power_of_0 0) by lra; try nra.
  rewrite !power_Rpower by assumption. unfold Rpower. rewrite <- exp_plus.
  pose proof (exp_convex t (ln a) (ln b) Ht) as H. now rewrite !exp_ln in H.
Qed.
