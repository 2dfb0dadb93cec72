(** The l_p norms of vectors that are not negative, and how they compare. *)
From MTL Require Export Base.Means Li.Exponents.

Lemma norm_pos a n f : 0 <= norm a n f.
Proof. destruct a; simpl; auto. Qed.
#[export] Hint Resolve norm_pos : core.

Lemma norm_le a n f g :
  valid a -> (forall i, (i < n)%nat -> f i <= g i) -> norm a n f <= norm a n g.
Proof.
  intros Ha Hfg. destruct a as [p |]; simpl in *.
  - apply power_le; [apply inv_nonneg; lra |]. apply Sum_le. intros. apply power_le; auto. lra.
  - apply Max_le; auto. intros i Hi. apply Rle_trans with (g i); auto using Max_term.
Qed.

Lemma norm_power p n f : 0 < p -> power (norm (Fin p) n f) p = Sum n (fun i => power (f i) p).
Proof. intros. apply power_cancel; auto. field. lra. Qed.

Lemma norm_1 n f : (forall i, 0 <= f i) -> norm (Fin 1) n f = Sum n f.
Proof.
  intros. simpl. rewrite Rinv_1, power_1 by auto. apply Sum_ext. intros. now apply power_1.
Qed.

Lemma norm_term a n f i : valid a -> 0 <= f i -> (i < n)%nat -> f i <= norm a n f.
Proof.
  intros Ha Hf Hi. destruct a as [p |]; [simpl in Ha | now apply Max_term].
  rewrite <- (power_cancel (f i) p (/ p)) at 1 by (auto; field; lra).
  apply power_le; [apply inv_nonneg; lra |]. apply (Sum_term n (fun i => power (f i) p)); auto.
Qed.

Lemma norm_scal a n c f :
  valid a -> 0 <= c -> (forall i, 0 <= f i) -> norm a n (fun i => c * f i) = c * norm a n f.
Proof.
  intros Ha Hc Hf. destruct a as [p |]; simpl in *.
  - erewrite Sum_ext by (intros; now apply power_mul).
    rewrite Sum_scal, power_mul, power_cancel; auto. field. lra.
  - induction n; simpl; [ring | now rewrite IHn, RmaxRmult].
Qed.

Lemma norm_single a f : valid a -> 0 <= f 0%nat -> norm a 1 f = f 0%nat.
Proof.
  intros Ha Hf. destruct a as [p |]; simpl in *; [| now apply Rmax_right].
  rewrite Rplus_0_l. apply power_cancel; [assumption | field; lra].
Qed.

(** The norms fall as the exponent rises. It may start below 1. *)
Lemma norm_antitone k a n f :
  0 < k -> ext_le (Fin k) a -> (forall i, 0 <= f i) -> norm a n f <= norm (Fin k) n f.
Proof.
  intros Hk Ha Hf.
  assert (Hterm : forall i, (i < n)%nat -> f i <= norm (Fin k) n f).
  { intros i Hi. rewrite <- (power_cancel (f i) k (/ k)) at 1 by (auto; field; lra).
    apply power_le; [now apply inv_nonneg |]. apply (Sum_term n (fun i => power (f i) k)); auto. }
  destruct a as [p |]; [simpl in Ha | now apply Max_le].
  rewrite <- (power_cancel (norm (Fin k) n f) p (/ p)) by (auto; field; lra).
  apply power_le; [apply inv_nonneg; lra |]. replace p with (p - k + k) by ring.
  rewrite power_add, norm_power, <- Sum_scal by assumption.
  apply Sum_le. intros. rewrite power_add.
  apply Rmult_le_compat_r; auto. apply power_le; [lra | auto].
Qed.

Definition power_mean k n f := power (mean n (fun i => power (f i) k)) (/ k).

Lemma norm_as_mean k n f : 1 <= INR n -> norm (Fin k) n f = power (INR n) (/ k) * power_mean k n f.
Proof.
  intros Hn. unfold power_mean. rewrite <- power_mul by auto using mean_pos.
  simpl. unfold mean. f_equal. field. lra.
Qed.

(** Any norm against the power mean of order k. *)
Lemma norm_le_power_mean a k n f :
  valid a -> 0 < k -> 1 <= INR n -> (forall i, 0 <= f i) ->
  norm a n f <= power (INR n) (Rmax (ext_inv a) (/ k)) * power_mean k n f.
Proof.
  intros Ha Hk Hn Hf. destruct (ext_le_total (Fin k) a) as [Hlarge | Hsmall].
  - rewrite Rmax_right, <- norm_as_mean by auto using ext_inv_le. now apply norm_antitone.
  - rewrite Rmax_left by now apply ext_inv_ge. destruct a as [p |]; [simpl in Ha, Hsmall | easy].
    rewrite norm_as_mean by assumption. apply Rmult_le_compat_l; auto. unfold power_mean.
    replace (/ k) with (p / k * / p) by (field; lra). rewrite <- power_power.
    apply power_le; [apply inv_nonneg; lra |]. apply lyapunov; [now apply mean_expect | lra].
Qed.

Lemma norm_const a n c :
  valid a -> 1 <= INR n -> 0 <= c -> norm a n (fun _ => c) = power (INR n) (ext_inv a) * c.
Proof.
  intros Ha Hn Hc. destruct a as [p |]; simpl in *.
  - rewrite Sum_const, power_mul, power_cancel; auto. field. lra.
  - rewrite power_0, Rmult_1_l by lra. apply Rle_antisym.
    + apply Max_le; intros; lra.
    + apply (Max_term n (fun _ => c) 0), INR_lt. simpl. lra.
Qed.

Lemma norm_le_Max a n f :
  valid a -> 1 <= INR n -> norm a n f <= power (INR n) (ext_inv a) * Max n f.
Proof. intros. rewrite <- norm_const by auto. apply norm_le; auto using Max_term. Qed.

(** * Unit balls *)

Lemma ball_0 a n : ball a n (fun _ => 0).
Proof.
  split; [intros; lra |]. destruct a; simpl.
  - rewrite Sum_const, (power_of_0 0), power_of_0; lra.
  - apply Max_le; intros; lra.
Qed.

Lemma ball_1 n : ball Inf n (fun _ => 1).
Proof. split; [| apply Max_le]; intros; lra. Qed.

Lemma ball_term a n l i : valid a -> ball a n l -> (i < n)%nat -> 0 <= l i <= 1.
Proof. intros Ha [Hl Hnorm] Hi. pose proof (norm_term a n l i Ha (Hl i) Hi). split; auto. lra. Qed.

Lemma ball_monotone a b n l : valid a -> ext_le a b -> ball a n l -> ball b n l.
Proof.
  intros Ha Hab [Hl Hnorm]. split; [assumption |]. destruct a as [p |]; [| now destruct b].
  simpl in Ha. eapply Rle_trans; [apply (norm_antitone p) |]; auto. lra.
Qed.

Lemma dual_norm_monotone a b n f :
  valid a -> ext_le a b -> (forall i, 0 <= f i) -> norm (dual a) n f <= norm (dual b) n f.
Proof.
  intros Ha Hab Hf. pose proof (dual_antitone a b Ha Hab) as Hdual.
  pose proof (dual_valid b (ext_le_trans _ _ _ Ha Hab)) as Hb.
  destruct (dual b) as [p |].
  - simpl in Hb. apply norm_antitone; auto. lra.
  - destruct (dual a); [easy | lra].
Qed.
