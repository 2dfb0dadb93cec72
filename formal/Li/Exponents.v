(** Exponents in [1, inf], and their conjugates. *)
From MTL Require Export Base.Powers.

Notation valid a := (ext_le (Fin 1) a).

Lemma ext_le_trans a b c : ext_le a b -> ext_le b c -> ext_le a c.
Proof. destruct a, b, c; simpl; try tauto; lra. Qed.

Lemma ext_le_total a b : ext_le a b \/ ext_le b a.
Proof. destruct a, b; simpl; auto; lra. Qed.

Lemma conjugate_gt_1 p : 1 < p -> 1 < p / (p - 1).
Proof. intros. apply Rmult_lt_reg_r with (p - 1); [lra | field_simplify; lra]. Qed.

Lemma dual_1 : dual (Fin 1) = Inf.
Proof. simpl. now destruct Req_EM_T. Qed.

Lemma dual_Fin p : p <> 1 -> dual (Fin p) = Fin (p / (p - 1)).
Proof. simpl. now destruct Req_EM_T. Qed.

(** The three kinds of exponent, which most proofs treat one by one. *)
Lemma valid_cases a : valid a -> a = Fin 1 \/ (exists p, a = Fin p /\ 1 < p) \/ a = Inf.
Proof. destruct a as [p |]; simpl; auto. intros [Hp | <-]; eauto. Qed.

Lemma dual_valid a : valid a -> valid (dual a).
Proof.
  intros [-> | [(p & -> & Hp) | ->]]%valid_cases.
  - now rewrite dual_1.
  - rewrite dual_Fin by lra. left. now apply conjugate_gt_1.
  - simpl. lra.
Qed.

Lemma dual_dual a : valid a -> dual (dual a) = a.
Proof.
  intros [-> | [(p & -> & Hp) | ->]]%valid_cases.
  - now rewrite dual_1.
  - pose proof (conjugate_gt_1 p Hp). rewrite !dual_Fin by lra. f_equal. field. lra.
  - apply dual_1.
Qed.

Lemma ext_inv_dual a : valid a -> ext_inv (dual a) = 1 - ext_inv a.
Proof.
  intros [-> | [(p & -> & Hp) | ->]]%valid_cases.
  - rewrite dual_1. simpl. lra.
  - rewrite dual_Fin by lra. simpl. field. lra.
  - simpl. lra.
Qed.

Lemma ext_inv_pos a : valid a -> 0 <= ext_inv a.
Proof. destruct a; simpl; intros; [apply inv_nonneg |]; lra. Qed.

Lemma ext_inv_le k a : 0 < k -> ext_le (Fin k) a -> ext_inv a <= / k.
Proof. destruct a; simpl; intros; [apply inv_le; lra | now apply inv_nonneg]. Qed.

Lemma ext_inv_ge k a : valid a -> ext_le a (Fin k) -> / k <= ext_inv a.
Proof. destruct a; simpl; intros; [apply inv_le; lra | easy]. Qed.

Lemma dual_antitone a b : valid a -> ext_le a b -> ext_le (dual b) (dual a).
Proof.
  intros [-> | [(p & -> & Hp) | ->]]%valid_cases Hab.
  - rewrite dual_1. now destruct (dual b).
  - rewrite dual_Fin by lra. destruct b as [q |]; simpl in Hab.
    + rewrite dual_Fin by lra. apply Rmult_le_reg_r with ((p - 1) * (q - 1)); [nra |].
      field_simplify; lra.
    + left. now apply conjugate_gt_1.
  - destruct b; simpl in *; lra.
Qed.

Lemma ext_min_left p y : p <= y -> ext_min (Fin p) y = p.
Proof. apply Rmin_left. Qed.

Lemma ext_min_right a y : ext_le (Fin y) a -> ext_min a y = y.
Proof. destruct a; simpl; [apply Rmin_right | reflexivity]. Qed.

Lemma ext_min_below a y : ext_le (Fin (ext_min a y)) a /\ ext_min a y <= y.
Proof. destruct a; simpl; [split; [apply Rmin_l | apply Rmin_r] | split; [exact I | lra]]. Qed.

Lemma ext_min_above a y z : ext_le (Fin z) a -> z <= y -> z <= ext_min a y.
Proof. destruct a; simpl; intros; [now apply Rmin_glb | assumption]. Qed.

Lemma inv_ext_min a y : valid a -> 0 < y -> / ext_min a y = Rmax (ext_inv a) (/ y).
Proof.
  intros Ha Hy. destruct (ext_le_total a (Fin y)) as [Hle | Hge].
  - rewrite Rmax_left by now apply ext_inv_ge. destruct a; [now rewrite ext_min_left | easy].
  - now rewrite ext_min_right, Rmax_right by auto using ext_inv_le.
Qed.

(** Li's tau, the conjugate of max(s, rho* ), is min(s*, rho). *)
Lemma tau_is_min s rho :
  valid s -> 1 <= rho -> dual (ext_max s (dual (Fin rho))) = Fin (ext_min (dual s) rho).
Proof.
  intros Hs Hrho. pose proof (dual_valid (Fin rho) Hrho) as Hdual.
  destruct (ext_le_total s (dual (Fin rho))) as [Hle | Hge].
  - replace (ext_max s (dual (Fin rho))) with (dual (Fin rho))
      by (destruct s, (dual (Fin rho)); simpl in *; now rewrite ?Rmax_right).
    apply dual_antitone in Hle; [| assumption].
    rewrite dual_dual in * by assumption. now rewrite ext_min_right.
  - replace (ext_max s (dual (Fin rho))) with s
      by (destruct s, (dual (Fin rho)); simpl in *; now rewrite ?Rmax_left).
    apply dual_antitone in Hge; [| assumption].
    rewrite dual_dual in Hge by assumption. destruct (dual s); [now rewrite ext_min_left | easy].
Qed.

(** With one task rho is 0, and tau is s*. *)
Lemma tau_at_0 s : valid s -> dual (ext_max s (dual (Fin 0))) = dual s.
Proof.
  intros Hs. rewrite dual_Fin by lra. f_equal.
  destruct s; simpl in *; [now rewrite Rmax_left by lra | reflexivity].
Qed.
