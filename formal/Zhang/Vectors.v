(** Sums, lengths of vectors, and suprema. *)
From Coquelicot Require Rbar Lub.
From MTL Require Export Base.Sums.

(** ** Sums *)

Lemma Sum_sub n f g : Sum n (fun i => f i - g i) = Sum n f - Sum n g.
Proof. induction n; simpl; lra. Qed.

Lemma Sum_zero n f : (forall i, (i < n)%nat -> f i = 0) -> Sum n f = 0.
Proof. intros Hf. rewrite (Sum_ext _ _ _ Hf), Sum_const. ring. Qed.

(** Proves an identity between linear combinations of sums over one range, term by term. *)
Ltac termwise :=
  repeat (rewrite <- Sum_scal || rewrite <- Sum_add || rewrite <- Sum_sub);
  (apply Sum_ext || apply Sum_le).

Lemma Sum_abs_le n f g :
  (forall i, (i < n)%nat -> Rabs (f i) <= g i) -> Rabs (Sum n f) <= Sum n g.
Proof.
  induction n as [|n IH]; simpl; intros Hf.
  - rewrite Rabs_R0. lra.
  - eapply Rle_trans; [apply Rabs_triang|]. apply Rplus_le_compat; auto.
Qed.

Lemma Sum_identity n i f : (i < n)%nat -> Sum n (fun j => identity i j * f j) = f i.
Proof.
  unfold identity. induction n as [|n IH]; intros Hi; [lia|]. simpl.
  destruct (Nat.eqb_spec i n) as [->|Hne].
  - rewrite Sum_zero; [ring|]. intros j Hj. destruct (Nat.eqb_spec n j); [lia|ring].
  - rewrite IH by lia. ring.
Qed.

Lemma identity_same i : identity i i = 1.
Proof. unfold identity. now rewrite Nat.eqb_refl. Qed.

Lemma identity_sym i j : identity i j = identity j i.
Proof. unfold identity. now rewrite Nat.eqb_sym. Qed.

Lemma term_le_Sum n f i : (forall j, (j < n)%nat -> 0 <= f j) -> (i < n)%nat -> f i <= Sum n f.
Proof.
  intros Hf Hi. rewrite <- (Sum_identity n i f Hi). apply Sum_le. intros j Hj.
  specialize (Hf j Hj). unfold identity. destruct (Nat.eqb i j); lra.
Qed.

(** ** Real numbers *)

Lemma le_sqrt x y : x * x <= y -> x <= sqrt y.
Proof. intros H. apply le_of_squares; [apply sqrt_pos|]. rewrite sqrt_sqrt; nra. Qed.

Lemma abs_le_iff x c : Rabs x <= c <-> - c <= x <= c.
Proof. unfold Rabs. destruct (Rcase_abs x); lra. Qed.

Lemma inverse_count n : 0 <= / INR n.
Proof.
  destruct (pos_INR n) as [Hn|<-].
  - now apply Rlt_le, Rinv_0_lt_compat.
  - rewrite Rinv_0. lra.
Qed.

(** A quadratic that is nowhere negative has no positive discriminant. *)
Lemma discriminant a b c : 0 <= a -> (forall s, 2 * s * b <= s * s * a + c) -> b * b <= a * c.
Proof.
  intros [Ha|<-] H.
  - specialize (H (b / a)). replace b with (b / a * a) in H at 2 by (field; lra).
    replace b with (b / a * a) by (field; lra). nra.
  - destruct (Req_dec b 0) as [->|Hb]; [lra|]. specialize (H ((c + 1) / (2 * b))).
    replace (2 * ((c + 1) / (2 * b)) * b) with (c + 1) in H by (field; lra). lra.
Qed.

(** The limit t -> 0 of an inequality. *)
Lemma le_in_the_limit x y c : (forall t, 0 < t < 1 -> x <= y + t * c) -> x <= y.
Proof.
  intros H. destruct (Rle_lt_dec x y) as [|Hlt]; [assumption|].
  pose proof (H (/ 2) ltac:(lra)) as Hhalf. set (t := (x - y) / (2 * c)).
  assert (Ht : t * c = (x - y) / 2) by (unfold t; field; lra).
  specialize (H t ltac:(nra)). lra.
Qed.

(** ** Vectors *)

Lemma dot_zero d v : dot d (fun _ => 0) v = 0.
Proof. apply Sum_zero. intros k _. ring. Qed.

Lemma dot_identity d i v : (i < d)%nat -> dot d (identity i) v = v i.
Proof. apply Sum_identity. Qed.

Lemma dot_mix d t V W i v : dot d (mix t V W i) v = t * dot d (V i) v + (1 - t) * dot d (W i) v.
Proof. unfold dot, mix. termwise. intros k _. ring. Qed.

Lemma dot_difference d V W i v : dot d (difference V W i) v = dot d (V i) v - dot d (W i) v.
Proof. unfold dot, difference. termwise. intros k _. ring. Qed.

Lemma length_nonneg d v : 0 <= l2_norm d v.
Proof. apply sqrt_pos. Qed.

Lemma length_squared d v : l2_norm d v * l2_norm d v = dot d v v.
Proof. apply sqrt_sqrt, dot_pos. Qed.

Lemma length_at_most d v c : 0 <= c -> dot d v v <= c * c -> l2_norm d v <= c.
Proof. intros Hc Hv. apply le_of_squares; [assumption|]. now rewrite length_squared. Qed.

Lemma abs_dot_le d u v : Rabs (dot d u v) <= l2_norm d u * l2_norm d v.
Proof.
  unfold l2_norm. rewrite <- sqrt_mult by apply dot_pos. apply le_sqrt.
  rewrite <- Rabs_mult, Rabs_pos_eq by nra. apply dot_cauchy_schwarz.
Qed.

Lemma dot_le_lengths d u v : dot d u v <= l2_norm d u * l2_norm d v.
Proof. eapply Rle_trans; [apply Rle_abs|apply abs_dot_le]. Qed.

(** The unit vector along v, or 0 if v is 0. *)
Definition direction d v k := / l2_norm d v * v k.

Lemma direction_dot d v : dot d (direction d v) v = l2_norm d v.
Proof.
  unfold direction. rewrite dot_scal, <- length_squared.
  destruct (length_nonneg d v) as [Hv|<-]; [field; lra|ring].
Qed.

Lemma direction_short d v : dot d (direction d v) (direction d v) <= 1.
Proof.
  unfold direction at 1. rewrite dot_scal, dot_comm, direction_dot.
  destruct (length_nonneg d v) as [Hv|<-]; [rewrite Rinv_l|]; lra.
Qed.

Lemma length_triangle d V W i : l2_norm d (V i) <= l2_norm d (W i) + l2_norm d (difference V W i).
Proof.
  set (u := direction d (V i)).
  assert (Hu : l2_norm d u <= 1)
    by (apply length_at_most; [lra|rewrite Rmult_1_l; apply direction_short]).
  pose proof (dot_le_lengths d (W i) u) as HW.
  pose proof (dot_le_lengths d (difference V W i) u) as Hrest.
  rewrite dot_difference, (dot_comm d (V i)) in Hrest. unfold u in Hrest at 1.
  rewrite direction_dot in Hrest.
  pose proof (length_nonneg d (W i)). pose proof (length_nonneg d (difference V W i)). nra.
Qed.

Lemma length_le_abs_sum d v : l2_norm d v <= Sum d (fun k => Rabs (v k)).
Proof.
  apply length_at_most; [apply Sum_pos; auto using Rabs_pos|].
  unfold dot. termwise. intros k Hk.
  pose proof (term_le_Sum d (fun k => Rabs (v k)) k (fun j _ => Rabs_pos _) Hk) as Hterm.
  simpl in Hterm. revert Hterm. generalize (Sum d (fun k => Rabs (v k))).
  unfold Rabs. destruct (Rcase_abs (v k)); intros; nra.
Qed.

(** ** Suprema *)

(** On a set that is neither empty nor unbounded, [sup] is the least upper bound. *)
Lemma sup_is_lub (A : R -> Prop) x0 b : A x0 -> (forall x, A x -> x <= b) -> is_lub A (sup A).
Proof.
  intros Hx0 Hb. unfold sup. destruct (Lub.Lub_Rbar_correct A) as [Hupper Hleast].
  destruct (Lub.Lub_Rbar A) as [s| |].
  - split; [exact Hupper|]. intros c. apply (Hleast (Rbar.Finite c)).
  - destruct (Hleast (Rbar.Finite b) Hb).
  - destruct (Hupper x0 Hx0).
Qed.
