(** Written by formal/check --write from the catalogue. Do not edit. *)
From Coq Require Import List.
From MTL Require Import Definitions.
Import ListNotations.

(** * li2014.theorem6 *)

Definition li2014_theorem6 : Prop :=
  forall (p Squares : R) (N d : nat) (x : nat -> nat -> R),
  1 <= p ->
  0 <= Squares ->
  Squares = Sum N (fun i => dot d (x i) (x i)) ->
  coins N (fun e => power (sqrt (form N d x e)) p)
    <= power (p * Squares) (p / 2).

(** * li2014.equation2_46 *)

Definition li2014_equation2_46 : Prop :=
  forall (N M : nat) (Rad trace : R) (r : exponent) (d : nat) (x : nat -> features),
  1 <= INR N ->
  1 <= INR M ->
  0 < Rad ->
  0 <= trace ->
  ext_le (Fin 1) r ->
  0 < trace ->
  ext_scale 2 (dual r) <> Inf ->
  trace = norm (dual r) M (fun m => Sum N (fun i => gram d (x m 0%nat) i i)) ->
  erc 1 N (F_equal_r r Rad 1 M d x)
    <= 2 * sqrt Rad / INR N * sqrt (finite (ext_scale 2 (dual r)) * trace).

(** * li2014.equation2_48 *)

Definition li2014_equation2_48 : Prop :=
  forall (N M : nat) (Rad : R) (r : exponent) (d : nat) (x : nat -> features),
  1 <= INR N ->
  1 <= INR M ->
  0 < Rad ->
  ext_le (Fin 1) r ->
  (INR N = 1 \/ r = Fin 1) ->
  ext_scale 2 (dual r) <> Inf ->
  (forall m, (m < M)%nat -> unit_diagonal 1 N d (x m)) ->
  erc 1 N (F_equal_r r Rad 1 M d x)
    <= 2 * sqrt Rad / INR N * sqrt (finite (ext_scale 2 (dual r)) * power (INR M) (1 * ext_inv (dual r))).

Definition li2014_equation2_48_fails_on_eq2_48 : Prop :=
  let N := 3%nat in let M := 1%nat in let Rad := 1 in let r := Inf in
  ((1 <= INR N) /\ (1 <= INR M) /\ (0 < Rad) /\ (ext_le (Fin 1) r) /\ (ext_scale 2 (dual r) <> Inf)) /\
  exists (d : nat) (x : nat -> features),
  (forall t m i k, (t < 1 /\ m < 1 /\ i < N /\ k < N)%nat ->
    gram d (x m t) i k = nth k (nth i (nth m (nth t
      [[[[1; 0; 0]; [0; 1; 0]; [0; 0; 1]]]] []) []) []) 0) /\
  ((forall m, (m < M)%nat -> unit_diagonal 1 N d (x m))) /\
  ~ (erc 1 N (F_equal_r r Rad 1 M d x)
    <= 2 * sqrt Rad / INR N * sqrt (finite (ext_scale 2 (dual r)) * power (INR M) (1 * ext_inv (dual r)))).

(** * li2014.equation2_49 *)

Definition li2014_equation2_49 : Prop :=
  forall (N M : nat) (Rad : R) (r : exponent) (d : nat) (x : nat -> features),
  1 <= INR N ->
  1 <= INR M ->
  0 < Rad ->
  ext_le (Fin 1) r ->
  2 <= INR M /\ ext_le (Fin (ln (INR M))) (dual r) ->
  INR N = 1 ->
  (forall m, (m < M)%nat -> unit_diagonal 1 N d (x m)) ->
  erc 1 N (F_equal_r r Rad 1 M d x)
    <= 2 * sqrt Rad / INR N * sqrt (2 * exp 1 * ln (INR M)).

Definition li2014_equation2_49_fails_on_eq2_49 : Prop :=
  let N := 6%nat in let M := 3%nat in let Rad := 1 in let r := Fin 1 in
  ((1 <= INR N) /\ (1 <= INR M) /\ (0 < Rad) /\ (ext_le (Fin 1) r) /\ (2 <= INR M /\ ext_le (Fin (ln (INR M))) (dual r))) /\
  exists (d : nat) (x : nat -> features),
  (forall t m i k, (t < 1 /\ m < 3 /\ i < N /\ k < N)%nat ->
    gram d (x m t) i k = nth k (nth i (nth m (nth t
      [[[[1; 0; 0; 0; 0; 0]; [0; 1; 0; 0; 0; 0]; [0; 0; 1; 0; 0; 0]; [0; 0; 0; 1; 0; 0]; [0; 0; 0; 0; 1; 0]; [0; 0; 0; 0; 0; 1]]; [[1; 0; 0; 0; 0; 0]; [0; 1; 0; 0; 0; 0]; [0; 0; 1; 0; 0; 0]; [0; 0; 0; 1; 0; 0]; [0; 0; 0; 0; 1; 0]; [0; 0; 0; 0; 0; 1]]; [[1; 0; 0; 0; 0; 0]; [0; 1; 0; 0; 0; 0]; [0; 0; 1; 0; 0; 0]; [0; 0; 0; 1; 0; 0]; [0; 0; 0; 0; 1; 0]; [0; 0; 0; 0; 0; 1]]]] []) []) []) 0) /\
  ((forall m, (m < M)%nat -> unit_diagonal 1 N d (x m))) /\
  ~ (erc 1 N (F_equal_r r Rad 1 M d x)
    <= 2 * sqrt Rad / INR N * sqrt (2 * exp 1 * ln (INR M))).

(** * li2014.lemma2 *)

Definition li2014_lemma2 : Prop :=
  forall (T N : nat) (Rad : R) (s : exponent) (d : nat) (x : features),
  1 <= INR T ->
  1 <= INR N ->
  0 < Rad ->
  ext_le (Fin 1) s ->
  erc T N (F_s s Rad T d x)
    = 2 * sqrt Rad / (INR T * INR N) * signs T N (fun e => norm (dual s) T (fun t => sqrt (form N d (x t) (e t)))).

(** * li2014.theorem8 *)

Definition li2014_theorem8 : Prop :=
  forall (T N : nat) (Rad : R) (s : exponent) (d : nat) (x : features),
  1 <= INR T ->
  1 <= INR N ->
  0 < Rad ->
  ext_le (Fin 1) s ->
  forall a, ext_le s a -> erc T N (F_s s Rad T d x) <= erc T N (F_s a Rad T d x).

(** * li2014.theorem9 *)

Definition li2014_theorem9 : Prop :=
  forall (T N : nat) (Rad : R) (s : exponent) (d : nat) (x : features),
  1 <= INR T ->
  1 <= INR N ->
  0 < Rad ->
  ext_le (Fin 1) s ->
  erc T N (F_equal Rad T d x) = erc T N (F_s Inf Rad T d x).

(** * li2014.lemma3 *)

Definition li2014_lemma3_fails_on_lemma3_exponent : Prop :=
  let T := 2%nat in let N := 1%nat in let M := 1%nat in let Rad := 1 in let s := Fin 1 in let r := Fin 1 in
  ((1 <= INR T) /\ (1 <= INR N) /\ (1 <= INR M) /\ (0 < Rad) /\ (ext_le (Fin 1) s) /\ (ext_le (Fin 1) r)) /\
  exists (d : nat) (x : nat -> features),
  (forall t m i k, (t < 2 /\ m < 1 /\ i < N /\ k < N)%nat ->
    gram d (x m t) i k = nth k (nth i (nth m (nth t
      [[[[1]]]; [[[1]]]] []) []) []) 0) /\
  ~ (exists best,
    (forall e, is_lub (fun v => exists theta, ball r M theta /\
      v = Sum T (fun t => power (Sum M (fun m => theta m * form N d (x m t) (e t))) (finite s / 2))) (best e)) /\
    erc T N (F_sr s r Rad T M d x) = 2 * sqrt Rad / (INR T * INR N) * signs T N (fun e => power (best e) (ext_inv s))).

Definition li2014_lemma3_fails_on_lemma3_second_form : Prop :=
  let T := 1%nat in let N := 1%nat in let M := 2%nat in let Rad := 1 in let s := Fin 1 in let r := Inf in
  ((1 <= INR T) /\ (1 <= INR N) /\ (1 <= INR M) /\ (0 < Rad) /\ (ext_le (Fin 1) s) /\ (ext_le (Fin 1) r)) /\
  exists (d : nat) (x : nat -> features),
  (forall t m i k, (t < 1 /\ m < 2 /\ i < N /\ k < N)%nat ->
    gram d (x m t) i k = nth k (nth i (nth m (nth t
      [[[[1]]; [[1]]]] []) []) []) 0) /\
  ~ (exists best,
    (forall e, is_lub (fun v => exists l (alpha : nat -> nat -> R),
      let product m t :=
        Sum N (fun i => Sum N (fun k => sign (e t i) * gram d (x m t) i k * alpha t k)) in
      ball s T l /\ (forall m t, (m < M)%nat -> (t < T)%nat -> product m t <= Rad) /\
      v = norm (dual r) M (fun m => Rabs (Sum T (fun t => l t * product m t)))) (best e)) /\
    erc T N (F_sr s r Rad T M d x) = 2 / (INR T * INR N) * signs T N best).

(** * li2014.theorem11 *)

Definition li2014_theorem11 : Prop :=
  forall (T N M : nat) (Rad : R) (s r : exponent) (d : nat) (x : nat -> features),
  1 <= INR T ->
  1 <= INR N ->
  1 <= INR M ->
  0 < Rad ->
  ext_le (Fin 1) s ->
  ext_le (Fin 1) r ->
  forall a, ext_le s a -> erc T N (F_sr s r Rad T M d x) <= erc T N (F_sr a r Rad T M d x).

(** * li2014.theorem12 *)

Definition li2014_theorem12 : Prop :=
  forall (T N M : nat) (Rad : R) (s r : exponent) (d : nat) (x : nat -> features),
  1 <= INR T ->
  1 <= INR N ->
  1 <= INR M ->
  0 < Rad ->
  ext_le (Fin 1) s ->
  ext_le (Fin 1) r ->
  erc T N (F_equal_r r Rad T M d x) = erc T N (F_sr Inf r Rad T M d x).

(** * li2014.theorem14 *)

Definition li2014_theorem14 : Prop :=
  forall (T N M : nat) (Rad : R) (s r : exponent) (d : nat) (x : nat -> features),
  1 <= INR T ->
  1 <= INR N ->
  1 <= INR M ->
  0 < Rad ->
  ext_le (Fin 1) s ->
  ext_le (Fin 1) r ->
  forall f,
    (F_sr s r Rad T M d x f <->
     exists theta w, ball r M theta /\ combined M d x theta w f /\
       norm s T (fun t => sqrt (squared_length M d (w t))) ^ 2 <= Rad) /\
    (M = 1%nat -> F_sr s r Rad T M d x f <-> F_s s Rad T d (x 0%nat) f).

(** * li2014.theorem10 *)

Definition li2014_theorem10 : Prop :=
  forall (T N : nat) (Rad : R) (s : exponent) (d : nat) (x : features),
  let rho := 2 * ln (INR T) in
  let tau := dual (ext_max s (dual (Fin rho))) in
  1 <= INR T ->
  1 <= INR N ->
  0 < Rad ->
  ext_le (Fin 1) s ->
  (INR T = 1 \/ 3 <= INR T \/ ext_le (dual s) (Fin (rho / ln (2 / rho)))) ->
  tau <> Inf ->
  unit_diagonal T N d x ->
  erc T N (F_s s Rad T d x)
    <= 2 / (INR T * sqrt (INR N)) * sqrt (finite tau * Rad * power (INR T) (2 * ext_inv (dual s))).

Definition li2014_theorem10_fails_on_thm10 : Prop :=
  let T := 2%nat in let N := 2%nat in let Rad := 1 in let s := Fin 1 in
  let rho := 2 * ln (INR T) in
  let tau := dual (ext_max s (dual (Fin rho))) in
  ((1 <= INR T) /\ (1 <= INR N) /\ (0 < Rad) /\ (ext_le (Fin 1) s) /\ (tau <> Inf)) /\
  exists (d : nat) (x : features),
  (forall t m i k, (t < 2 /\ m < 1 /\ i < N /\ k < N)%nat ->
    gram d (x t) i k = nth k (nth i (nth m (nth t
      [[[[1; 0]; [0; 1]]]; [[[1; 1]; [1; 1]]]] []) []) []) 0) /\
  (unit_diagonal T N d x) /\
  ~ (erc T N (F_s s Rad T d x)
    <= 2 / (INR T * sqrt (INR N)) * sqrt (finite tau * Rad * power (INR T) (2 * ext_inv (dual s)))).

Definition li2014_theorem10_fails_throughout : Prop :=
  forall (T : nat) (Rad : R) (s : exponent),
  1 <= INR T ->
  0 < Rad ->
  ext_le (Fin 1) s ->
  INR T = 2 /\ ext_le s (Fin (259/250)) ->
  exists N : nat, 1 <= INR N /\
  let rho := 2 * ln (INR T) in
  let tau := dual (ext_max s (dual (Fin rho))) in
  exists (d : nat) (x : features),
  (tau <> Inf) /\
  (unit_diagonal T N d x) /\
  ~ (erc T N (F_s s Rad T d x)
    <= 2 / (INR T * sqrt (INR N)) * sqrt (finite tau * Rad * power (INR T) (2 * ext_inv (dual s)))).

(** * li2014.theorem13 *)

Definition li2014_theorem13 : Prop :=
  forall (T N M : nat) (Rad : R) (s r : exponent) (d : nat) (x : nat -> features),
  1 <= INR T ->
  1 <= INR N ->
  1 <= INR M ->
  0 < Rad ->
  ext_le (Fin 1) s ->
  ext_le (Fin 1) r ->
  dual s <> Inf ->
  (forall m, (m < M)%nat -> unit_diagonal T N d (x m)) ->
  erc T N (F_sr s r Rad T M d x)
    <= 2 / (INR T * sqrt (INR N)) * sqrt (Rad * finite (dual s) * power (INR T) (2 * ext_inv (dual s)) * power (INR M) (Rmax (1 * ext_inv (dual r)) (2 * ext_inv (dual s)))).

(** * li2014.corollary1 *)

Definition li2014_corollary1_case1_range1 : Prop :=
  forall (T N M : nat) (Rad : R) (s r : exponent) (d : nat) (x : nat -> features),
  let rho := 2 * ln (INR T) in
  let tau := dual (ext_max s (dual (Fin rho))) in
  1 <= INR T ->
  1 <= INR N ->
  1 <= INR M ->
  0 < Rad ->
  ext_le (Fin 1) s ->
  ext_le (Fin 1) r ->
  ext_le (dual r) (Fin (ln (INR T))) ->
  ext_le (ext_scale 2 (dual r)) (dual s) /\ ext_le (dual s) (Fin rho) ->
  tau <> Inf ->
  (forall m, (m < M)%nat -> unit_diagonal T N d (x m)) ->
  erc T N (F_sr s r Rad T M d x)
    <= 2 / (INR T * sqrt (INR N)) * sqrt (finite tau * Rad * power (INR T) (2 * ext_inv (dual s)) * power (INR M) (1 * ext_inv (dual r))).

Definition li2014_corollary1_case1_range2 : Prop :=
  forall (T N M : nat) (Rad : R) (s r : exponent) (d : nat) (x : nat -> features),
  let rho := 2 * ln (INR T) in
  let tau := dual (ext_max s (dual (Fin rho))) in
  1 <= INR T ->
  1 <= INR N ->
  1 <= INR M ->
  0 < Rad ->
  ext_le (Fin 1) s ->
  ext_le (Fin 1) r ->
  ext_le (dual r) (Fin (ln (INR T))) ->
  (INR M = 1 \/ r = Inf) ->
  tau <> Inf ->
  (forall m, (m < M)%nat -> unit_diagonal T N d (x m)) ->
  erc T N (F_sr s r Rad T M d x)
    <= 2 / (INR T * sqrt (INR N)) * sqrt (finite tau * Rad * power (INR T) (2 * ext_inv (dual s)) * power (INR M) (1 * ext_inv (dual r))).

Definition li2014_corollary1_case2_range1 : Prop :=
  forall (T N M : nat) (Rad : R) (s r : exponent) (d : nat) (x : nat -> features),
  let rho := 2 * ln (INR M * INR T) in
  let tau := dual (ext_max s (dual (Fin rho))) in
  1 <= INR T ->
  1 <= INR N ->
  1 <= INR M ->
  0 < Rad ->
  ext_le (Fin 1) s ->
  ext_le (Fin 1) r ->
  ~ (ext_le (dual r) (Fin (ln (INR T)))) ->
  ext_le (Fin (ln (INR M * INR T))) (dual r) ->
  2 <= INR M /\ ext_le (dual r) tau ->
  tau <> Inf ->
  (forall m, (m < M)%nat -> unit_diagonal T N d (x m)) ->
  erc T N (F_sr s r Rad T M d x)
    <= 2 / (INR T * sqrt (INR N)) * sqrt (finite tau * Rad * power (INR T) (2 * ext_inv (dual s)) * power (INR M) (2 * ext_inv (dual r))).

Definition li2014_corollary1_case2_range2 : Prop :=
  forall (T N M : nat) (Rad : R) (s r : exponent) (d : nat) (x : nat -> features),
  let rho := 2 * ln (INR M * INR T) in
  let tau := dual (ext_max s (dual (Fin rho))) in
  1 <= INR T ->
  1 <= INR N ->
  1 <= INR M ->
  0 < Rad ->
  ext_le (Fin 1) s ->
  ext_le (Fin 1) r ->
  ~ (ext_le (dual r) (Fin (ln (INR T)))) ->
  ext_le (Fin (ln (INR M * INR T))) (dual r) ->
  INR M = 1 /\ (INR T = 1 \/ 3 <= INR T \/ ext_le (dual s) (Fin (rho / ln (2 / rho)))) ->
  tau <> Inf ->
  (forall m, (m < M)%nat -> unit_diagonal T N d (x m)) ->
  erc T N (F_sr s r Rad T M d x)
    <= 2 / (INR T * sqrt (INR N)) * sqrt (finite tau * Rad * power (INR T) (2 * ext_inv (dual s)) * power (INR M) (2 * ext_inv (dual r))).

Definition li2014_corollary1_fails_on_cor1_branch1_T3 : Prop :=
  let T := 3%nat in let N := 2%nat in let M := 2%nat in let Rad := 1 in let s := Inf in let r := Fin 12 in
  let rho := 2 * ln (INR T) in
  let tau := dual (ext_max s (dual (Fin rho))) in
  ((1 <= INR T) /\ (1 <= INR N) /\ (1 <= INR M) /\ (0 < Rad) /\ (ext_le (Fin 1) s) /\ (ext_le (Fin 1) r) /\ (ext_le (dual r) (Fin (ln (INR T)))) /\ (tau <> Inf)) /\
  exists (d : nat) (x : nat -> features),
  (forall t m i k, (t < 3 /\ m < 2 /\ i < N /\ k < N)%nat ->
    gram d (x m t) i k = nth k (nth i (nth m (nth t
      [[[[1; 1]; [1; 1]]; [[1; -1]; [-1; 1]]]; [[[1; 1]; [1; 1]]; [[1; -1]; [-1; 1]]]; [[[1; 1]; [1; 1]]; [[1; -1]; [-1; 1]]]] []) []) []) 0) /\
  ((forall m, (m < M)%nat -> unit_diagonal T N d (x m))) /\
  ~ (erc T N (F_sr s r Rad T M d x)
    <= 2 / (INR T * sqrt (INR N)) * sqrt (finite tau * Rad * power (INR T) (2 * ext_inv (dual s)) * power (INR M) (1 * ext_inv (dual r)))).

Definition li2014_corollary1_fails_on_cor1_branch1_T8 : Prop :=
  let T := 8%nat in let N := 2%nat in let M := 2%nat in let Rad := 1 in let s := Inf in let r := Fin 2 in
  let rho := 2 * ln (INR T) in
  let tau := dual (ext_max s (dual (Fin rho))) in
  ((1 <= INR T) /\ (1 <= INR N) /\ (1 <= INR M) /\ (0 < Rad) /\ (ext_le (Fin 1) s) /\ (ext_le (Fin 1) r) /\ (ext_le (dual r) (Fin (ln (INR T)))) /\ (tau <> Inf)) /\
  exists (d : nat) (x : nat -> features),
  (forall t m i k, (t < 8 /\ m < 2 /\ i < N /\ k < N)%nat ->
    gram d (x m t) i k = nth k (nth i (nth m (nth t
      [[[[1; 1]; [1; 1]]; [[1; -1]; [-1; 1]]]; [[[1; 1]; [1; 1]]; [[1; -1]; [-1; 1]]]; [[[1; 1]; [1; 1]]; [[1; -1]; [-1; 1]]]; [[[1; 1]; [1; 1]]; [[1; -1]; [-1; 1]]]; [[[1; 1]; [1; 1]]; [[1; -1]; [-1; 1]]]; [[[1; 1]; [1; 1]]; [[1; -1]; [-1; 1]]]; [[[1; 1]; [1; 1]]; [[1; -1]; [-1; 1]]]; [[[1; 1]; [1; 1]]; [[1; -1]; [-1; 1]]]] []) []) []) 0) /\
  ((forall m, (m < M)%nat -> unit_diagonal T N d (x m))) /\
  ~ (erc T N (F_sr s r Rad T M d x)
    <= 2 / (INR T * sqrt (INR N)) * sqrt (finite tau * Rad * power (INR T) (2 * ext_inv (dual s)) * power (INR M) (1 * ext_inv (dual r)))).

Definition li2014_corollary1_fails_on_cor1_branch2 : Prop :=
  let T := 2%nat in let N := 2%nat in let M := 2%nat in let Rad := 1 in let s := Inf in let r := Fin 1 in
  let rho := 2 * ln (INR M * INR T) in
  let tau := dual (ext_max s (dual (Fin rho))) in
  ((1 <= INR T) /\ (1 <= INR N) /\ (1 <= INR M) /\ (0 < Rad) /\ (ext_le (Fin 1) s) /\ (ext_le (Fin 1) r) /\ (~ (ext_le (dual r) (Fin (ln (INR T))))) /\ (ext_le (Fin (ln (INR M * INR T))) (dual r)) /\ (tau <> Inf)) /\
  exists (d : nat) (x : nat -> features),
  (forall t m i k, (t < 2 /\ m < 2 /\ i < N /\ k < N)%nat ->
    gram d (x m t) i k = nth k (nth i (nth m (nth t
      [[[[1; 1]; [1; 1]]; [[1; -1]; [-1; 1]]]; [[[1; 1]; [1; 1]]; [[1; -1]; [-1; 1]]]] []) []) []) 0) /\
  ((forall m, (m < M)%nat -> unit_diagonal T N d (x m))) /\
  ~ (erc T N (F_sr s r Rad T M d x)
    <= 2 / (INR T * sqrt (INR N)) * sqrt (finite tau * Rad * power (INR T) (2 * ext_inv (dual s)) * power (INR M) (2 * ext_inv (dual r)))).

Definition li2014_corollary1_fails_on_cor1_branch2_T1 : Prop :=
  let T := 1%nat in let N := 2%nat in let M := 2%nat in let Rad := 1 in let s := Fin 1 in let r := Fin 1 in
  let rho := 2 * ln (INR M * INR T) in
  let tau := dual (ext_max s (dual (Fin rho))) in
  ((1 <= INR T) /\ (1 <= INR N) /\ (1 <= INR M) /\ (0 < Rad) /\ (ext_le (Fin 1) s) /\ (ext_le (Fin 1) r) /\ (~ (ext_le (dual r) (Fin (ln (INR T))))) /\ (ext_le (Fin (ln (INR M * INR T))) (dual r)) /\ (tau <> Inf)) /\
  exists (d : nat) (x : nat -> features),
  (forall t m i k, (t < 1 /\ m < 2 /\ i < N /\ k < N)%nat ->
    gram d (x m t) i k = nth k (nth i (nth m (nth t
      [[[[1; 1]; [1; 1]]; [[1; -1]; [-1; 1]]]] []) []) []) 0) /\
  ((forall m, (m < M)%nat -> unit_diagonal T N d (x m))) /\
  ~ (erc T N (F_sr s r Rad T M d x)
    <= 2 / (INR T * sqrt (INR N)) * sqrt (finite tau * Rad * power (INR T) (2 * ext_inv (dual s)) * power (INR M) (2 * ext_inv (dual r)))).

Definition li2014_corollary1_fails_on_thm10 : Prop :=
  let T := 2%nat in let N := 2%nat in let M := 1%nat in let Rad := 1 in let s := Fin 1 in let r := Fin 1 in
  let rho := 2 * ln (INR M * INR T) in
  let tau := dual (ext_max s (dual (Fin rho))) in
  ((1 <= INR T) /\ (1 <= INR N) /\ (1 <= INR M) /\ (0 < Rad) /\ (ext_le (Fin 1) s) /\ (ext_le (Fin 1) r) /\ (~ (ext_le (dual r) (Fin (ln (INR T))))) /\ (ext_le (Fin (ln (INR M * INR T))) (dual r)) /\ (tau <> Inf)) /\
  exists (d : nat) (x : nat -> features),
  (forall t m i k, (t < 2 /\ m < 1 /\ i < N /\ k < N)%nat ->
    gram d (x m t) i k = nth k (nth i (nth m (nth t
      [[[[1; 0]; [0; 1]]]; [[[1; 1]; [1; 1]]]] []) []) []) 0) /\
  ((forall m, (m < M)%nat -> unit_diagonal T N d (x m))) /\
  ~ (erc T N (F_sr s r Rad T M d x)
    <= 2 / (INR T * sqrt (INR N)) * sqrt (finite tau * Rad * power (INR T) (2 * ext_inv (dual s)) * power (INR M) (2 * ext_inv (dual r)))).

(** * li2014.theorem10_sinf *)

Definition li2014_theorem10_sinf : Prop :=
  forall (T N : nat) (Rad : R) (s : exponent) (d : nat) (x : features),
  1 <= INR T ->
  1 <= INR N ->
  0 < Rad ->
  ext_le (Fin 1) s ->
  s = Inf ->
  unit_diagonal T N d x ->
  erc T N (F_s s Rad T d x)
    <= 2 * sqrt (Rad / INR N).

(** * li2014.theorem10_rho *)

Definition li2014_theorem10_rho : Prop :=
  forall (T N : nat) (Rad : R) (s : exponent) (d : nat) (x : features),
  1 <= INR T ->
  1 <= INR N ->
  0 < Rad ->
  ext_le (Fin 1) s ->
  2 <= INR T /\ dual s = Fin (2 * ln (INR T)) ->
  unit_diagonal T N d x ->
  erc T N (F_s s Rad T d x)
    <= 2 / (INR T * sqrt (INR N)) * sqrt (2 * exp 1 * Rad * ln (INR T)).

(** * li2014.theorem10_s1 *)

Definition li2014_theorem10_s1 : Prop :=
  forall (T N : nat) (Rad : R) (s : exponent) (d : nat) (x : features),
  1 <= INR T ->
  1 <= INR N ->
  0 < Rad ->
  ext_le (Fin 1) s ->
  s = Fin 1 ->
  ~ (INR T <= 2) ->
  unit_diagonal T N d x ->
  erc T N (F_s s Rad T d x)
    <= 2 / (INR T * sqrt (INR N)) * sqrt (2 * Rad * ln (INR T)).

Definition li2014_theorem10_s1_fails_on_thm10 : Prop :=
  let T := 2%nat in let N := 2%nat in let Rad := 1 in let s := Fin 1 in
  ((1 <= INR T) /\ (1 <= INR N) /\ (0 < Rad) /\ (ext_le (Fin 1) s) /\ (s = Fin 1)) /\
  exists (d : nat) (x : features),
  (forall t m i k, (t < 2 /\ m < 1 /\ i < N /\ k < N)%nat ->
    gram d (x t) i k = nth k (nth i (nth m (nth t
      [[[[1; 0]; [0; 1]]]; [[[1; 1]; [1; 1]]]] []) []) []) 0) /\
  (unit_diagonal T N d x) /\
  ~ (erc T N (F_s s Rad T d x)
    <= 2 / (INR T * sqrt (INR N)) * sqrt (2 * Rad * ln (INR T))).

Definition li2014_theorem10_s1_fails_on_thm10_T1_display : Prop :=
  let T := 1%nat in let N := 2%nat in let Rad := 1 in let s := Fin 1 in
  ((1 <= INR T) /\ (1 <= INR N) /\ (0 < Rad) /\ (ext_le (Fin 1) s) /\ (s = Fin 1)) /\
  exists (d : nat) (x : features),
  (forall t m i k, (t < 1 /\ m < 1 /\ i < N /\ k < N)%nat ->
    gram d (x t) i k = nth k (nth i (nth m (nth t
      [[[[1; 0]; [0; 1]]]] []) []) []) 0) /\
  (unit_diagonal T N d x) /\
  ~ (erc T N (F_s s Rad T d x)
    <= 2 / (INR T * sqrt (INR N)) * sqrt (2 * Rad * ln (INR T))).

(** * li2014.corollary1_branch1_rho *)

Definition li2014_corollary1_branch1_rho : Prop :=
  forall (T N M : nat) (Rad : R) (s r : exponent) (d : nat) (x : nat -> features),
  1 <= INR T ->
  1 <= INR N ->
  1 <= INR M ->
  0 < Rad ->
  ext_le (Fin 1) s ->
  ext_le (Fin 1) r ->
  ext_le (dual r) (Fin (ln (INR T))) /\ dual s = Fin (2 * ln (INR T)) ->
  (forall m, (m < M)%nat -> unit_diagonal T N d (x m)) ->
  erc T N (F_sr s r Rad T M d x)
    <= 2 / (INR T * sqrt (INR N)) * sqrt (2 * exp 1 * Rad * power (INR M) (1 * ext_inv (dual r)) * ln (INR T)).

(** * li2014.corollary1_branch1_s1 *)

Definition li2014_corollary1_branch1_s1 : Prop :=
  forall (T N M : nat) (Rad : R) (s r : exponent) (d : nat) (x : nat -> features),
  1 <= INR T ->
  1 <= INR N ->
  1 <= INR M ->
  0 < Rad ->
  ext_le (Fin 1) s ->
  ext_le (Fin 1) r ->
  ext_le (dual r) (Fin (ln (INR T))) /\ s = Fin 1 ->
  (INR M = 1 \/ r = Inf) ->
  (forall m, (m < M)%nat -> unit_diagonal T N d (x m)) ->
  erc T N (F_sr s r Rad T M d x)
    <= 2 / (INR T * sqrt (INR N)) * sqrt (2 * Rad * power (INR M) (1 * ext_inv (dual r)) * ln (INR T)).

(** * li2014.corollary1_branch2_rho *)

Definition li2014_corollary1_branch2_rho : Prop :=
  forall (T N M : nat) (Rad : R) (s r : exponent) (d : nat) (x : nat -> features),
  1 <= INR T ->
  1 <= INR N ->
  1 <= INR M ->
  0 < Rad ->
  ext_le (Fin 1) s ->
  ext_le (Fin 1) r ->
  ext_le (Fin (ln (INR M * INR T))) (dual r) /\ 2 <= INR M * INR T /\ dual s = Fin (2 * ln (INR M * INR T)) ->
  (forall m, (m < M)%nat -> unit_diagonal T N d (x m)) ->
  erc T N (F_sr s r Rad T M d x)
    <= 2 / (INR T * sqrt (INR N)) * sqrt (2 * exp 1 * Rad * ln (INR M * INR T)).

(** * li2014.corollary1_branch2_s1 *)

Definition li2014_corollary1_branch2_s1 : Prop :=
  forall (T N M : nat) (Rad : R) (s r : exponent) (d : nat) (x : nat -> features),
  1 <= INR T ->
  1 <= INR N ->
  1 <= INR M ->
  0 < Rad ->
  ext_le (Fin 1) s ->
  ext_le (Fin 1) r ->
  ext_le (Fin (ln (INR M * INR T))) (dual r) /\ 2 <= INR M * INR T /\ s = Fin 1 ->
  (2 <= INR M \/ 3 <= INR T) ->
  (forall m, (m < M)%nat -> unit_diagonal T N d (x m)) ->
  erc T N (F_sr s r Rad T M d x)
    <= 2 / (INR T * sqrt (INR N)) * sqrt (2 * Rad * power (INR M) (1 / ln (INR M * INR T)) * ln (INR M * INR T)).

Definition li2014_corollary1_branch2_s1_fails_on_thm10 : Prop :=
  let T := 2%nat in let N := 2%nat in let M := 1%nat in let Rad := 1 in let s := Fin 1 in let r := Fin 1 in
  ((1 <= INR T) /\ (1 <= INR N) /\ (1 <= INR M) /\ (0 < Rad) /\ (ext_le (Fin 1) s) /\ (ext_le (Fin 1) r) /\ (ext_le (Fin (ln (INR M * INR T))) (dual r) /\ 2 <= INR M * INR T /\ s = Fin 1)) /\
  exists (d : nat) (x : nat -> features),
  (forall t m i k, (t < 2 /\ m < 1 /\ i < N /\ k < N)%nat ->
    gram d (x m t) i k = nth k (nth i (nth m (nth t
      [[[[1; 0]; [0; 1]]]; [[[1; 1]; [1; 1]]]] []) []) []) 0) /\
  ((forall m, (m < M)%nat -> unit_diagonal T N d (x m))) /\
  ~ (erc T N (F_sr s r Rad T M d x)
    <= 2 / (INR T * sqrt (INR N)) * sqrt (2 * Rad * power (INR M) (1 / ln (INR M * INR T)) * ln (INR M * INR T))).

(** * mtlbounds.li_equation2_48 *)

Definition mtlbounds_li_equation2_48 : Prop :=
  forall (N M : nat) (Rad : R) (r : exponent) (d : nat) (x : nat -> features),
  1 <= INR N ->
  1 <= INR M ->
  0 < Rad ->
  ext_le (Fin 1) r ->
  ext_scale 2 (dual r) <> Inf ->
  (forall m, (m < M)%nat -> unit_diagonal 1 N d (x m)) ->
  erc 1 N (F_equal_r r Rad 1 M d x)
    <= 2 * sqrt (Rad / INR N) * sqrt (finite (ext_scale 2 (dual r)) * power (INR M) (1 * ext_inv (dual r))).

(** * mtlbounds.li_equation2_49 *)

Definition mtlbounds_li_equation2_49 : Prop :=
  forall (N M : nat) (Rad : R) (r : exponent) (d : nat) (x : nat -> features),
  1 <= INR N ->
  1 <= INR M ->
  0 < Rad ->
  ext_le (Fin 1) r ->
  2 <= INR M /\ ext_le (Fin (ln (INR M))) (dual r) ->
  (forall m, (m < M)%nat -> unit_diagonal 1 N d (x m)) ->
  erc 1 N (F_equal_r r Rad 1 M d x)
    <= 2 * sqrt (Rad / INR N) * sqrt (2 * exp 1 * ln (INR M)).

(** * mtlbounds.li_lemma3 *)

Definition mtlbounds_li_lemma3 : Prop :=
  forall (T N M : nat) (Rad : R) (s r : exponent) (d : nat) (x : nat -> features),
  1 <= INR T ->
  1 <= INR N ->
  1 <= INR M ->
  0 < Rad ->
  ext_le (Fin 1) s ->
  ext_le (Fin 1) r ->
  exists best,
    (forall e, is_lub (fun v => exists theta, ball r M theta /\
      v = norm (dual s) T (fun t => sqrt (Sum M (fun m => theta m * form N d (x m t) (e t))))) (best e)) /\
    erc T N (F_sr s r Rad T M d x) = 2 * sqrt Rad / (INR T * INR N) * signs T N best.

(** * mtlbounds.li_theorem10 *)

Definition mtlbounds_li_theorem10_case1 : Prop :=
  forall (T N : nat) (Rad : R) (s : exponent) (d : nat) (x : features),
  let rho := 2 * ln (INR T) in
  let tau := ext_min (dual s) rho in
  1 <= INR T ->
  1 <= INR N ->
  0 < Rad ->
  ext_le (Fin 1) s ->
  3 <= INR T ->
  unit_diagonal T N d x ->
  erc T N (F_s s Rad T d x)
    <= 2 / (INR T * sqrt (INR N)) * sqrt (tau * Rad * power (INR T) (2 * ext_inv (dual s))).

Definition mtlbounds_li_theorem10_case2 : Prop :=
  forall (T N : nat) (Rad : R) (s : exponent) (d : nat) (x : features),
  let rho := 2 * ln (INR T) in
  let tau := ext_min (dual s) rho in
  1 <= INR T ->
  1 <= INR N ->
  0 < Rad ->
  ext_le (Fin 1) s ->
  ~ (3 <= INR T) ->
  INR T <= 2 ->
  unit_diagonal T N d x ->
  erc T N (F_s s Rad T d x)
    <= 2 / (INR T * sqrt (INR N)) * sqrt (Rad * Rmax (INR T) (tau * power (INR T) (2 * ext_inv (dual s)))).

(** * mtlbounds.li_corollary1 *)

Definition mtlbounds_li_corollary1 : Prop :=
  forall (T N M : nat) (Rad : R) (s r : exponent) (d : nat) (x : nat -> features),
  let tau_1 := ext_min (dual s) (2 * ln (INR T)) in
  let tau_2 := 2 * ext_min (dual r) (ln (INR M)) in
  let tau_3 := ext_min (dual s) (ext_min (ext_scale 2 (dual r)) (2 * ln (INR M * INR T))) in
  let tau := Rmax (Rmax (Rmax 1 tau_1) tau_2) tau_3 in
  1 <= INR T ->
  1 <= INR N ->
  1 <= INR M ->
  0 < Rad ->
  ext_le (Fin 1) s ->
  ext_le (Fin 1) r ->
  (forall m, (m < M)%nat -> unit_diagonal T N d (x m)) ->
  erc T N (F_sr s r Rad T M d x)
    <= 2 / (INR T * sqrt (INR N)) * sqrt (tau * Rad * power (INR T) (2 / ext_min (dual s) tau) * power (INR M) (2 / ext_min (ext_scale 2 (dual r)) tau)).

(** * mtlbounds.li_corollary1_tau *)

Definition mtlbounds_li_corollary1_tau : Prop :=
  forall (T N M : nat) (Rad : R) (s r : exponent) (d : nat) (x : nat -> features),
  let rho := 2 * ln (INR M * INR T) in
  let tau := dual (ext_max s (dual (Fin rho))) in
  1 <= INR T ->
  1 <= INR N ->
  1 <= INR M ->
  0 < Rad ->
  ext_le (Fin 1) s ->
  ext_le (Fin 1) r ->
  ext_le (Fin (ln (INR M * INR T))) (dual r) /\ 2 <= INR M ->
  tau <> Inf ->
  (forall m, (m < M)%nat -> unit_diagonal T N d (x m)) ->
  erc T N (F_sr s r Rad T M d x)
    <= 2 / (INR T * sqrt (INR N)) * sqrt (finite tau * Rad * power (INR T) (2 * ext_inv (dual s)) * power (INR M) (2 * ext_inv tau)).
