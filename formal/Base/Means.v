(** Expectations, Jensen's inequality for powers, and independent draws. *)
From MTL Require Export Base.Powers.

(** An expectation is a positive linear functional of mass one. *)
Record expect {A} (E : (A -> R) -> R) : Prop := {
  E_le : forall f g, (forall a, f a <= g a) -> E f <= E g;
  E_add : forall f g, E (fun a => f a + g a) = E f + E g;
  E_scal : forall c f, E (fun a => c * f a) = c * E f;
  E_const : forall c, E (fun _ => c) = c }.
Arguments E_le {A E}.
Arguments E_add {A E}.
Arguments E_scal {A E}.
Arguments E_const {A E}.

Lemma E_ext {A} (E : (A -> R) -> R) f g : (forall a, f a = g a) -> E f = E g.
Proof. intros. f_equal. now extensionality a. Qed.

Lemma E_pos {A E} (H : @expect A E) f : (forall a, 0 <= f a) -> 0 <= E f.
Proof. intros. rewrite <- (E_const H 0). now apply H. Qed.

Lemma E_Sum {A E} (H : @expect A E) n (f : A -> nat -> R) :
  E (fun a => Sum n (fun i => f a i)) = Sum n (fun i => E (fun a => f a i)).
Proof. induction n; simpl; [apply H | now rewrite (E_add H), IHn]. Qed.

(** * Jensen's inequality *)

(** The concave function x^t lies below its tangent at any B > 0. *)
Lemma jensen_below {A E} (H : @expect A E) X t B :
  0 < t <= 1 -> (forall a, 0 <= X a) -> 0 < B -> E X <= B ->
  E (fun a => power (X a) t) <= power B t.
Proof.
  intros Ht HX HB Hmean.
  apply Rmult_le_reg_l with (power B (1 - t)); [now apply power_gt_0 |].
  rewrite <- power_add, <- (E_scal H). replace (1 - t + t) with 1 by ring. rewrite power_1 by lra.
  apply Rle_trans with (E (fun a => t * X a + (1 - t) * B)).
  - apply H. intros a. rewrite Rmult_comm. apply am_gm; auto; lra.
  - rewrite (E_add H), (E_const H), (E_scal H). nra.
Qed.

Theorem jensen {A E} (H : @expect A E) X t :
  0 < t <= 1 -> (forall a, 0 <= X a) -> E (fun a => power (X a) t) <= power (E X) t.
Proof.
  intros Ht HX. destruct (Rle_lt_dec (E X) 0) as [Hzero | Hpos].
  - (* The mean is 0, so the left side is below every positive number, even half of itself. *)
    rewrite power_of_0 by assumption. apply Rnot_lt_le. intros Hleft.
    set (left_side := E (fun a => power (X a) t)) in *.
    assert (HB : 0 < power (left_side / 2) (/ t)) by (apply power_gt_0; lra).
    pose proof (jensen_below H X t _ Ht HX HB ltac:(lra)) as K. fold left_side in K.
    rewrite power_cancel in K; [lra | lra | field; lra].
  - apply (jensen_below H); auto. lra.
Qed.

Lemma lyapunov {A E} (H : @expect A E) X a b :
  0 < a <= b -> E (fun w => power (X w) a) <= power (E (fun w => power (X w) b)) (a / b).
Proof.
  intros Hab. eapply Rle_trans; [| apply (jensen H); auto using ratio_in_unit].
  right. apply E_ext. intros. rewrite power_power. f_equal. field. lra.
Qed.

(** * The mean of n numbers *)

Definition mean n f := / INR n * Sum n f.

Lemma mean_expect n : 1 <= INR n -> expect (mean n).
Proof.
  intros Hn. unfold mean. split; intros.
  - apply Rmult_le_compat_l; [apply inv_nonneg; lra | apply Sum_le; auto].
  - rewrite Sum_add. ring.
  - rewrite Sum_scal. ring.
  - rewrite Sum_const. field. lra.
Qed.

Lemma mean_pos n f : 1 <= INR n -> (forall i, 0 <= f i) -> 0 <= mean n f.
Proof. intros Hn. apply (E_pos (mean_expect n Hn)). Qed.

Lemma mean_le n f b : 1 <= INR n -> (forall i, (i < n)%nat -> f i <= b) -> mean n f <= b.
Proof.
  intros Hn Hf. rewrite <- (E_const (mean_expect n Hn) b).
  apply Rmult_le_compat_l; [apply inv_nonneg; lra | now apply Sum_le].
Qed.

Lemma E_mean {A E} (H : @expect A E) n f :
  E (fun a => mean n (fun i => f a i)) = mean n (fun i => E (fun a => f a i)).
Proof. unfold mean. now rewrite (E_scal H), (E_Sum H). Qed.

(** * Independent draws *)

Lemma iid_expect {A E} (H : @expect A E) a0 n : expect (iid a0 E n).
Proof.
  induction n as [| n IH]; split; simpl; intros; auto.
  - apply IH. intros. now apply H.
  - rewrite <- (E_add IH). apply E_ext. intros. apply H.
  - rewrite <- (E_scal IH). apply E_ext. intros. apply H.
  - rewrite (E_const IH). apply H.
Qed.

Lemma iid_marginal {A E} (H : @expect A E) a0 n t G :
  (t < n)%nat -> iid a0 E n (fun v => G (v t)) = E G.
Proof.
  induction n; intros Ht; [lia | simpl]. unfold upd. destruct (Nat.eqb_spec t n).
  - apply (E_const (iid_expect H a0 n)).
  - rewrite <- IHn by lia. apply E_ext. intros. apply H.
Qed.

Lemma coin_expect : expect coin.
Proof.
  unfold coin. split; try (intros; lra).
  intros f g H. pose proof (H true). pose proof (H false). lra.
Qed.

Lemma coins_expect N : expect (coins N).
Proof. apply iid_expect, coin_expect. Qed.

Lemma signs_expect T N : expect (signs T N).
Proof. apply iid_expect, coins_expect. Qed.

Lemma signs_marginal T N t F : (t < T)%nat -> signs T N (fun e => F (e t)) = coins N F.
Proof. apply iid_marginal, coins_expect. Qed.
