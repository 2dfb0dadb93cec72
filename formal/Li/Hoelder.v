(** Hoelder's inequality, and the vector that attains it: the dual norm of u is the largest inner
    product of u with a point of the unit ball. *)
From MTL Require Export Li.Norms.

Lemma normalised_sum p n u :
  0 < p -> (forall i, 0 <= u i) -> 0 < norm (Fin p) n u ->
  Sum n (fun i => power (/ norm (Fin p) n u * u i) p) = 1.
Proof.
  intros Hp Hu Hnorm. pose proof (inv_nonneg _ Hnorm).
  erewrite Sum_ext by (intros; apply power_mul; auto).
  rewrite Sum_scal, <- norm_power, <- power_mul, Rinv_l by lra. apply power_of_1.
Qed.

Lemma young s a b : 1 < s -> 0 <= a -> 0 <= b ->
  a * b <= 1 / s * power a s + (1 - 1 / s) * power b (s / (s - 1)).
Proof.
  intros Hs Ha Hb. pose proof (ratio_in_unit 1 s ltac:(lra)).
  eapply Rle_trans; [| apply am_gm; auto; lra].
  rewrite !power_cancel by (auto; field; lra). lra.
Qed.

Lemma hoelder_finite s n l u :
  1 < s -> ball (Fin s) n l -> (forall i, 0 <= u i) ->
  Sum n (fun i => l i * u i) <= norm (Fin (s / (s - 1))) n u.
Proof.
  intros Hs [Hl Hball] Hu. pose proof (conjugate_gt_1 s Hs) as Hp. set (p := s / (s - 1)) in *.
  destruct (norm_pos (Fin p) n u) as [Hpos | Hzero].
  - (* Scale u to the norm 1, and sum Young's inequality. *)
    pose proof (normalised_sum p n u ltac:(lra) Hu Hpos) as Hunit. set (L := norm (Fin p) n u) in *.
    apply (power_le _ _ s) in Hball; [| lra]. rewrite norm_power, power_of_1 in Hball by lra.
    pose proof (ratio_in_unit 1 s ltac:(lra)). pose proof (inv_nonneg L Hpos).
    apply Rle_trans
      with (L * Sum n (fun i => 1 / s * power (l i) s + (1 - 1 / s) * power (/ L * u i) p)).
    + rewrite <- Sum_scal. apply Sum_le. intros i _.
      replace (l i * u i) with (L * (l i * (/ L * u i))) by (field; lra).
      apply Rmult_le_compat_l; [lra | apply young; auto].
    + rewrite Sum_add, !Sum_scal, Hunit. rewrite <- (Rmult_1_r L) at 2.
      apply Rmult_le_compat_l; nra.
  - apply Rle_trans with (Sum n (fun _ => 0)); [| rewrite Sum_const; lra].
    apply Sum_le. intros i Hi. specialize (Hl i).
    pose proof (norm_term (Fin p) n u i ltac:(simpl; lra) (Hu i) Hi). nra.
Qed.

Theorem hoelder s n l u :
  valid s -> ball s n l -> (forall i, 0 <= u i) -> Sum n (fun i => l i * u i) <= norm (dual s) n u.
Proof.
  intros [-> | [(p & -> & Hp) | ->]]%valid_cases Hball Hu.
  - rewrite dual_1. destruct Hball as [Hl Hsum]. rewrite norm_1 in Hsum by assumption.
    pose proof (Max_pos n u). simpl. apply Rle_trans with (Max n u * Sum n l); [| nra].
    rewrite <- Sum_scal. apply Sum_le. intros i Hi.
    pose proof (Max_term n u i Hi). specialize (Hl i). nra.
  - rewrite dual_Fin by lra. now apply hoelder_finite.
  - cbn [dual]. rewrite norm_1 by assumption. apply Sum_le. intros i Hi.
    pose proof (ball_term Inf n l i I Hball Hi). specialize (Hu i). nra.
Qed.

(** At s = 1 all weight goes to a largest entry. *)
Lemma Max_attained n u : exists l,
  (forall i, 0 <= l i) /\ Sum n (fun i => l i) <= 1 /\ Sum n (fun i => l i * u i) = Max n u.
Proof.
  induction n as [| n (l & Hl & Hsum & Hmax)].
  - exists (fun _ => 0). simpl. repeat split; intros; lra.
  - cbn [Max]. unfold Rmax. destruct Rle_dec.
    + exists (upd (fun _ => 0) n 1). split; [intros i; unfold upd; destruct Nat.eqb; lra |].
      rewrite (Sum_upd n (fun _ a => a)), (Sum_upd n (fun i a => a * u i)), Sum_scal, Sum_const.
      lra.
    + exists (upd l n 0). split; [intros i; unfold upd; destruct Nat.eqb; auto; lra |].
      rewrite (Sum_upd n (fun _ a => a)), (Sum_upd n (fun i a => a * u i)). lra.
Qed.

Lemma hoelder_attained_finite s n u : 1 < s -> (forall i, 0 <= u i) ->
  exists l, ball (Fin s) n l /\ Sum n (fun i => l i * u i) = norm (Fin (s / (s - 1))) n u.
Proof.
  intros Hs Hu. pose proof (conjugate_gt_1 s Hs) as Hp. set (p := s / (s - 1)) in *.
  destruct (norm_pos (Fin p) n u) as [Hpos | Hzero].
  - pose proof (normalised_sum p n u ltac:(lra) Hu Hpos) as Hunit. set (L := norm (Fin p) n u) in *.
    pose proof (inv_nonneg L Hpos).
    exists (fun i => power (/ L * u i) (p - 1)). repeat split; auto.
    + simpl. rewrite (Sum_ext _ _ (fun i => power (/ L * u i) p)), Hunit, power_of_1; [lra |].
      intros. rewrite power_power. f_equal. unfold p. field. lra.
    + transitivity (L * Sum n (fun i => power (/ L * u i) p)); [| rewrite Hunit; ring].
      rewrite <- Sum_scal. apply Sum_ext. intros. replace p with (p - 1 + 1) at 2 by ring.
      rewrite power_add, power_1 by auto. field. lra.
  - exists (fun _ => 0). split; [apply ball_0 | rewrite Sum_scal; lra].
Qed.

Theorem hoelder_attained s n u : valid s -> (forall i, 0 <= u i) ->
  exists l, ball s n l /\ Sum n (fun i => l i * u i) = norm (dual s) n u.
Proof.
  intros [-> | [(p & -> & Hp) | ->]]%valid_cases Hu.
  - rewrite dual_1. destruct (Max_attained n u) as (l & Hl & Hsum & Hmax).
    exists l. repeat split; auto. now rewrite norm_1.
  - rewrite dual_Fin by lra. now apply hoelder_attained_finite.
  - exists (fun _ => 1). split; [apply ball_1 |].
    cbn [dual]. rewrite norm_1, Sum_scal by assumption. ring.
Qed.
