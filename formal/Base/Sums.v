(** Finite sums, maxima and inner products. *)
From Coq Require Export Lra Lia Psatz FunctionalExtensionality.
From MTL Require Export Definitions.

(** * Real numbers *)

Lemma le_of_squares x y : 0 <= y -> x * x <= y * y -> x <= y.
Proof. intros. nra. Qed.

Lemma inv_nonneg x : 0 < x -> 0 <= / x.
Proof. intros. left. now apply Rinv_0_lt_compat. Qed.

Lemma inv_le a b : 0 < a <= b -> / b <= / a.
Proof. intros. apply Rinv_le_contravar; lra. Qed.

Lemma ratio_in_unit a b : 0 < a <= b -> 0 < a / b <= 1.
Proof.
  intros Hab. split.
  - apply Rdiv_lt_0_compat; lra.
  - apply Rmult_le_reg_r with b; [lra | field_simplify; lra].
Qed.

(** * Sums *)

Lemma Sum_le n f g : (forall i, (i < n)%nat -> f i <= g i) -> Sum n f <= Sum n g.
Proof.
  induction n; simpl; intros H.
  - lra.
  - apply Rplus_le_compat; auto.
Qed.

Lemma Sum_ext n f g : (forall i, (i < n)%nat -> f i = g i) -> Sum n f = Sum n g.
Proof. intros H. apply Rle_antisym; apply Sum_le; intros i Hi; rewrite (H i Hi); lra. Qed.

Lemma Sum_add n f g : Sum n (fun i => f i + g i) = Sum n f + Sum n g.
Proof. induction n; simpl; lra. Qed.

Lemma Sum_scal n c f : Sum n (fun i => c * f i) = c * Sum n f.
Proof. induction n; simpl; [| rewrite IHn]; ring. Qed.

Lemma Sum_const n c : Sum n (fun _ => c) = INR n * c.
Proof.
  induction n.
  - simpl. ring.
  - rewrite S_INR. cbn [Sum]. rewrite IHn. ring.
Qed.

Lemma Sum_pos n f : (forall i, (i < n)%nat -> 0 <= f i) -> 0 <= Sum n f.
Proof. intros H. apply Sum_le in H. rewrite Sum_const in H. lra. Qed.

Lemma Sum_term n f i : (forall i, 0 <= f i) -> (i < n)%nat -> f i <= Sum n f.
Proof.
  intros Hf. induction n; intros Hi; [lia | simpl].
  destruct (Nat.eq_dec i n) as [-> | Hne].
  - assert (0 <= Sum n f) by (apply Sum_pos; auto). lra.
  - assert (f i <= Sum n f) by (apply IHn; lia). specialize (Hf n). lra.
Qed.

Lemma Sum_swap n m (f : nat -> nat -> R) :
  Sum n (fun i => Sum m (fun j => f i j)) = Sum m (fun j => Sum n (fun i => f i j)).
Proof.
  induction n; simpl.
  - rewrite Sum_const. ring.
  - now rewrite Sum_add, IHn.
Qed.

Lemma Sum_upd n (F : nat -> R -> R) l a :
  Sum (S n) (fun i => F i (upd l n a i)) = Sum n (fun i => F i (l i)) + F n a.
Proof.
  simpl. unfold upd. rewrite Nat.eqb_refl. f_equal.
  apply Sum_ext. intros i Hi. destruct (Nat.eqb_spec i n); [lia | reflexivity].
Qed.

(** The inequality of Cauchy and Schwarz, in a form that needs no roots. *)
Lemma Sum_cauchy_schwarz n c A B :
  (forall i, 0 <= A i) -> (forall i, 0 <= B i) -> (forall i, c i * c i <= A i * B i) ->
  Sum n c * Sum n c <= Sum n A * Sum n B.
Proof.
  intros HA HB Hc. induction n; simpl; [lra |].
  assert (0 <= Sum n A) by (apply Sum_pos; auto).
  assert (0 <= Sum n B) by (apply Sum_pos; auto).
  specialize (HA n). specialize (HB n). specialize (Hc n).
  enough (2 * Sum n c * c n <= Sum n A * B n + A n * Sum n B) by lra.
  apply le_of_squares; [apply Rplus_le_le_0_compat; now apply Rmult_le_pos |].
  assert (Sum n c * Sum n c * (c n * c n) <= Sum n A * Sum n B * (A n * B n))
    by (apply Rmult_le_compat; auto; apply Rle_0_sqr).
  pose proof (Rle_0_sqr (Sum n A * B n - A n * Sum n B)) as Hsquare.
  unfold Rsqr in Hsquare. lra.
Qed.

(** * Maxima *)

Lemma Max_pos n f : 0 <= Max n f.
Proof. induction n; simpl; [lra |]. eapply Rle_trans; [apply IHn | apply Rmax_l]. Qed.

Lemma Max_le n f b : 0 <= b -> (forall i, (i < n)%nat -> f i <= b) -> Max n f <= b.
Proof. induction n; simpl; intros; [assumption | apply Rmax_lub; auto]. Qed.

Lemma Max_term n f i : (i < n)%nat -> f i <= Max n f.
Proof.
  induction n; intros Hi; [lia | simpl].
  destruct (Nat.eq_dec i n) as [-> | Hne].
  - apply Rmax_r.
  - eapply Rle_trans; [apply IHn; lia | apply Rmax_l].
Qed.

Lemma Max_ext n f g : (forall i, (i < n)%nat -> f i = g i) -> Max n f = Max n g.
Proof. induction n; simpl; intros H; [reflexivity |]. rewrite IHn, H; auto. Qed.

(** * Inner products *)

Lemma dot_pos d a : 0 <= dot d a a.
Proof. apply Sum_pos. intros. nra. Qed.

Lemma dot_comm d a b : dot d a b = dot d b a.
Proof. apply Sum_ext. intros. ring. Qed.

Lemma dot_scal d c a b : dot d (fun j => c * a j) b = c * dot d a b.
Proof. unfold dot. rewrite <- Sum_scal. apply Sum_ext. intros. ring. Qed.

Lemma dot_cauchy_schwarz d a b : dot d a b * dot d a b <= dot d a a * dot d b b.
Proof. apply Sum_cauchy_schwarz; intros; nra. Qed.

(** With these, [auto] shows that most expressions are not negative. *)
#[export] Hint Resolve sqrt_pos pos_INR Rmult_le_pos Sum_pos Max_pos dot_pos : core.
